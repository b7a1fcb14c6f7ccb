// A small sensor's enrol and verify, in the shape of a libfprint driver. Files stand in for the sensor.
//
//     cc driver.c $(pkg-config --cflags --libs minutia) -o driver
//     ./driver TOUCH... -- PROBE...

#include <minutia.h>
#include <stdio.h>
#include <string.h>

enum { STAGES = 12 };                // nr_enroll_stages
static const double RATE = 1 / 50e3; // of false matches, for the whole finger

// What a driver reports with fpi_device_retry_new; any other failure ends the action.
static bool is_retry(minutia_status status) {
  bool retry = status == MINUTIA_ERROR_NO_FINGER || status == MINUTIA_ERROR_BAD_CAPTURE ||
               status == MINUTIA_ERROR_RESOLUTION_MISMATCH;
  if (retry) printf("retry: %s\n", minutia_error_message());
  return retry;
}

// One frame of an enrolment. A driver makes it with minutia_image_new, and reports `stage` with
// fpi_device_enroll_progress.
static minutia_status enrol_frame(minutia_enrolled *finger, const minutia_image *frame, int *stage) {
  minutia_addition added;
  minutia_status status = minutia_enrolled_add(finger, frame, &added);
  if (status) return is_retry(status) ? MINUTIA_OK : status;
  *stage = added.completeness * STAGES;
  printf("stage %d of %d%s\n", *stage, STAGES, added.too_alike ? ": move your finger" : "");
  return MINUTIA_OK;
}

// `stored` is the print's fpi-data. A driver reports with fpi_device_verify_report.
static minutia_status verify(uint8_t **stored, size_t *length, const minutia_image *frame) {
  minutia_enrolled *finger = NULL;
  minutia_touch_comparison result;
  minutia_status status = minutia_enrolled_from_bytes(*stored, *length, NULL, &finger);
  if (!status) status = minutia_enrolled_compare_and_learn(finger, frame, &result);
  if (!status) {
    printf("%.1f %s\n", result.score, result.score >= minutia_score_for_rate(RATE) ? "match" : "no-match");
    uint8_t *old = *stored;
    if (result.learnt && !(status = minutia_enrolled_to_bytes(finger, stored, length))) minutia_free(old);
  }
  minutia_enrolled_free(finger);
  return is_retry(status) ? MINUTIA_OK : status;
}

int main(int argc, char **argv) {
  minutia_enrolled *finger = NULL;
  uint8_t *stored = NULL;
  size_t length = 0;
  int stage = 0;
  minutia_status status = minutia_enrolled_new(NULL, &finger);
  for (int i = 1; i < argc && !status; i++) {
    minutia_image *frame = NULL;
    if (!strcmp(argv[i], "--") && !stored) status = minutia_enrolled_to_bytes(finger, &stored, &length);
    else if ((status = minutia_image_open(argv[i], 0, &frame))) break;
    else if (stored) status = verify(&stored, &length, frame);
    else if (stage < STAGES) status = enrol_frame(finger, frame, &stage);
    minutia_image_free(frame);
  }
  if (status) fprintf(stderr, "%s\n", minutia_error_message());
  minutia_free(stored);
  minutia_enrolled_free(finger);
  return status != MINUTIA_OK;
}
