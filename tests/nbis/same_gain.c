// `same_gain PLAIN C RUST`: NIST's C gains over the plain scores what the Rust pipeline does.

#include <assert.h>
#include <math.h>
#include <minutia.h>
#include <stdio.h>

struct run {
  minutia_summary summary;
  minutia_scored_pair *pairs;
  size_t count;
};

static struct run read_run(const char *path) {
  struct run run;
  minutia_scores *scores;
  assert(minutia_scores_open(path, MINUTIA_PROTOCOL_ALL_PAIRS, &scores) == MINUTIA_OK);
  assert(minutia_scores_summary(scores, 100, 1, &run.summary) == MINUTIA_OK);
  assert(minutia_scores_pairs(scores, &run.pairs, &run.count) == MINUTIA_OK);
  minutia_scores_free(scores);
  printf("%s: EER %.2f%%, FNMR %.2f%% at FMR 0.1%%\n", path, 100 * run.summary.eer.value,
         100 * run.summary.fmr1000.value);
  return run;
}

int main(int argc, char **argv) {
  assert(argc == 4);
  struct run plain = read_run(argv[1]), c = read_run(argv[2]), rust = read_run(argv[3]);
  assert(c.count == rust.count && c.count == plain.count);
  double apart = 0, sum = 0;
  for (size_t i = 0; i < c.count; i++) {
    apart += fabs(c.pairs[i].score - rust.pairs[i].score);
    sum += rust.pairs[i].score;
  }
  printf("the scores differ by %.1f%%\n", 100 * apart / sum);
  fflush(stdout);

  // The scores are not equal: the Rust pipeline takes directions rounded to degrees, and BOZORTH3
  // depends a little on the order of its rows.
  assert(apart < 0.06 * sum);
  // So a few genuine pairs may fall on the other side of the threshold.
  double four_pairs = 4.5 / c.summary.genuine_pairs;
  assert(fabs(c.summary.fmr1000.value - rust.summary.fmr1000.value) < four_pairs);
  assert(c.summary.fmr1000.value < plain.summary.fmr1000.value);
  assert(c.summary.eer.value < plain.summary.eer.value);
  return 0;
}
