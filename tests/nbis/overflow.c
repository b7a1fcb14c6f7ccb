// The C example never passes BOZORTH3's overflow value on as a score.

#include <assert.h>

#include "../../examples/c/nist.h"

// No known pair of lists overflows NIST's matcher, so this one takes its place.
static int returned;
int bozorth_main(struct xyt_struct *probe, struct xyt_struct *reference) {
  (void)probe, (void)reference;
  return returned;
}

static float score_for(int value) {
  minutia_point point = {0};
  minutia_similarity similarity;
  returned = value;
  assert(bozorth3(NULL, &point, 1, &point, 1, &similarity) == 0);
  return similarity.score;
}

int main(void) {
  assert(score_for(50) == 50 && score_for(4000) == 0);
  return 0;
}
