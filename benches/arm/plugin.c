/* For QEMU 10: at every second call of getpid, prints the instructions since the one before. */

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

/* Its header is not packaged. */
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t, void (*)(uint64_t, unsigned, int64_t, int64_t));
int qemu_plugin_version = 4;

enum { GETPID = 172 };
static uint64_t instructions, marks;

static void on_run(unsigned, void *length) { instructions += (uintptr_t)length; }

static void on_translation(uint64_t, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void on_call(uint64_t, unsigned, int64_t number, int64_t) {
  if (number != GETPID) return;
  if (marks++ % 2) fprintf(stderr, "%" PRIu64 "\n", instructions);
  instructions = 0;
}

int qemu_plugin_install(uint64_t id, const void *, int, char **) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, on_call);
  return 0;
}
