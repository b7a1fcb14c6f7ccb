/* minutia: fingerprint verification, extraction, matching and search. MIT OR Apache-2.0.
 * Made by cbindgen from src/ffi; do not edit. docs/c-api.md has the manual.
 *
 * The contract:
 * - A call that can fail returns a minutia_status, and minutia_error_message() says why.
 * - Outputs are named `out`. They are written only on success, and must not overlap each other.
 * - An array holds as many values as its count says, and may be NULL if that is 0. A string ends
 *   in a zero. The library keeps neither past the call.
 * - Free a handle once, with its own `_free`, and a returned array or text with minutia_free().
 *   Both take NULL. A handle does not need the handles that it was made from.
 * - Threads may share a handle, unless a call says otherwise, until it is freed.
 * - Options are NULL for the defaults, or set up by their `_init(&options, sizeof options)`.
 * - A callback returns: it does not throw, or jump out.
 * - A getter that returns no status gives 0 for NULL.
 */

#ifndef LIBMINUTIA_MINUTIA_H
#define LIBMINUTIA_MINUTIA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NBIS's MINUTIAE and xyt_struct. Its headers may come before or after this one, or not at all. */
struct minutiae;
struct xyt_struct;

// Rises when a program that was built against an earlier header would break.
#define MINUTIA_ABI_VERSION 1

// The most minutiae that any call takes for one print.
#define MINUTIA_MAX_MINUTIAE 10000

// The most pixels along one side of an image.
#define MINUTIA_MAX_SIDE 16384

// The length of a key, whose bytes must be random.
#define MINUTIA_KEY_BYTES 32

// Samples along the side of a patch for the Gabor expansion.
#define MINUTIA_GABOR_SIDE 32

// Samples along the side of a patch for the wedge filters.
#define MINUTIA_WEDGE_SIDE 24

// The directions of an orientation energy: 2 degrees apart, from east.
#define MINUTIA_WEDGE_DIRECTIONS 180

// What a call came to. The numbers never change, and lie clear of errno's and NBIS's.
typedef enum {
  MINUTIA_OK = 0,
  // A pointer that is needed is NULL.
  MINUTIA_ERROR_NULL = 1001,
  // An option or argument is outside its range.
  MINUTIA_ERROR_INVALID_ARGUMENT = 1002,
  // The pixels, size or resolution do not describe a usable image.
  MINUTIA_ERROR_INVALID_IMAGE = 1003,
  // A minutia is not a finite number or lies outside its image.
  MINUTIA_ERROR_INVALID_MINUTIA = 1004,
  // The input is past a stated limit.
  MINUTIA_ERROR_LIMIT_EXCEEDED = 1005,
  // Bytes or text do not follow their format, or fail their checksum.
  MINUTIA_ERROR_MALFORMED = 1006,
  // The input is of a kind or version that this build does not read.
  MINUTIA_ERROR_UNSUPPORTED = 1007,
  // There are too few samples, or too few classes, to train or measure.
  MINUTIA_ERROR_INSUFFICIENT_DATA = 1008,
  // The candidates belong to another image, or were read in the wrong convention.
  MINUTIA_ERROR_CANDIDATES_DO_NOT_FIT = 1009,
  // The image shows no ridges.
  MINUTIA_ERROR_NO_FINGER = 1010,
  // There are too few minutiae to tell one finger from another.
  MINUTIA_ERROR_TOO_FEW_MINUTIAE = 1011,
  // The ridges are too fine or too coarse for a finger even at twice or half the stated resolution.
  MINUTIA_ERROR_RESOLUTION_MISMATCH = 1012,
  // An engine's scores were fitted to another descriptor model than its own.
  MINUTIA_ERROR_MODEL_MISMATCH = 1013,
  // A callback failed; see `minutia_callback_code`.
  MINUTIA_ERROR_CALLBACK = 1014,
  // Reading or writing a file failed.
  MINUTIA_ERROR_IO = 1015,
  // A bug in the library.
  MINUTIA_ERROR_PANIC = 1016,
  // A gallery, or another part of it, already has a template under this id.
  MINUTIA_ERROR_DUPLICATE_ID = 1017,
  // A gallery has no template under this id.
  MINUTIA_ERROR_UNKNOWN_ID = 1018,
  // The image shows something of a finger, but no print to go by; see `minutia_error_fault`.
  MINUTIA_ERROR_BAD_CAPTURE = 1019,
  // No finger gives such a list of minutiae.
  MINUTIA_ERROR_IMPLAUSIBLE_MINUTIAE = 1020,
  // A gallery's file has changed since that gallery opened or saved it.
  MINUTIA_ERROR_FILE_CHANGED = 1021,
  // A registry has nobody of this id.
  MINUTIA_ERROR_UNKNOWN_PERSON = 1022,
  // A registry holds this finger already; see `minutia_error_person`.
  MINUTIA_ERROR_DUPLICATE_FINGER = 1023,
  // Impressions that are given as one finger, or for one position, do not match.
  MINUTIA_ERROR_NOT_ONE_FINGER = 1024,
  // The key is not the registry's, or only one of them has a key.
  MINUTIA_ERROR_WRONG_KEY = 1025,
  // Another process has held a registry for a minute, and still does.
  MINUTIA_ERROR_BUSY = 1026,
  // One finger is given for two of a person's positions.
  MINUTIA_ERROR_REPEATED_FINGER = 1027,
} minutia_status;

// Where an image's resolution came from.
typedef enum {
  MINUTIA_DPI_FROM_CALLER = 0,
  MINUTIA_DPI_FROM_FILE = 1,
  // The file states two, and the image was stretched to the finer.
  MINUTIA_DPI_RESAMPLED = 2,
  // There was none, or only a screen's such as 72 or 96, so it is 500.
  MINUTIA_DPI_ASSUMED = 3,
} minutia_dpi_source;

// Why a pair was or was not twisted.
typedef enum {
  MINUTIA_TWIST_DONE = 0,
  // The first score was a clear non-match, or the system does not twist.
  MINUTIA_TWIST_BELOW_BAND = 1,
  // The first score was a clear match.
  MINUTIA_TWIST_ABOVE_BAND = 2,
  // Neither side has an image to turn.
  MINUTIA_TWIST_NO_IMAGE = 3,
  // No rotation had enough support among the minutiae.
  MINUTIA_TWIST_NO_ALIGNMENT = 4,
  // The extractor found nothing in the turned images.
  MINUTIA_TWIST_NOTHING_EXTRACTED = 5,
} minutia_twist_outcome;

// What a test says of invariance, at a level of 5% after correction.
typedef enum {
  // No change was shown, and its interval lies within 2% of the mean.
  MINUTIA_VERDICT_NOT_REJECTED = 0,
  // No change was shown, but one of over 2% was not ruled out.
  MINUTIA_VERDICT_TOO_FEW_FINGERS = 1,
  // The turn changes the figure.
  MINUTIA_VERDICT_REJECTED = 2,
} minutia_verdict;

typedef enum {
  MINUTIA_CHANGE_ADDED = 0,
  MINUTIA_CHANGE_REMOVED = 1,
  // It moved, turned or changed its kind.
  MINUTIA_CHANGE_ALTERED = 2,
} minutia_change_kind;

// A processed image set against the raw one that it was made from.
typedef struct minutia_audit minutia_audit;

// Tells genuine feature vectors from false ones.
typedef struct minutia_classifier minutia_classifier;

// The built-in extractor and matcher with models of your own. Other calls use the embedded ones.
typedef struct minutia_engine minutia_engine;

// One finger, as the touches of a small sensor show it. It holds pictures of the ridges.
// Comparisons run at once; a change may come from any thread, and waits for them.
typedef struct minutia_enrolled minutia_enrolled;

// The fingers of one file, each with its template.
typedef struct minutia_file minutia_file;

// The fingers that were found in an image.
typedef struct minutia_fingers minutia_fingers;

// A set of Gabor bases, and the closed form of their coefficients.
typedef struct minutia_gabor minutia_gabor;

// Templates under your ids, kept in memory to be searched. Searches run at once; a change may come
// from any thread, and waits for them.
typedef struct minutia_gallery minutia_gallery;

// An 8-bit grey image with a resolution of 250 to 1,200 dpi.
typedef struct minutia_image minutia_image;

// Prints of one person's fingers. A `position` is 1 to 5 from the right thumb, 6 to 10 from the
// left, or 0 for unknown. The calls that add need the handle to themselves.
typedef struct minutia_impressions minutia_impressions;

// The minutiae of one or more fingers or impressions. Vendors' extension blocks stay in it.
typedef struct minutia_record minutia_record;

// People and their fingers in one SQLite file, which threads and processes may share. A change is
// on the disk when its call returns. A `person` is an id of 1 to 1,024 bytes of UTF-8. A handle
// must not be used across a `fork`.
typedef struct minutia_registry minutia_registry;

// What turning the probes does to a system.
typedef struct minutia_rist minutia_rist;

// Feature vectors to learn from, of both classes.
typedef struct minutia_samples minutia_samples;

// What a system scored on a set of prints.
typedef struct minutia_scores minutia_scores;

// A print as one system sees it. Keep it while its print is compared: each angle is then extracted
// only once.
typedef struct minutia_subject minutia_subject;

// An extractor and a matcher, to compare prints with or to measure.
typedef struct minutia_system minutia_system;

// A print, ready to be compared: its minutiae, and descriptors of the ridges if there was an image.
typedef struct minutia_template minutia_template;

// Judges the candidates of any extractor. Wherever one is taken, NULL is the embedded default one.
typedef struct minutia_verifier minutia_verifier;

// The steerable wedge filters of one order.
typedef struct minutia_wedge minutia_wedge;

// What the ridge does at a minutia: a `MINUTIA_KIND_`.
typedef uint32_t minutia_kind;

// A minutia, in pixels of its image.
typedef struct {
  // From the left.
  float x;
  // From the top.
  float y;
  // Degrees counter-clockwise from east, as in ISO 19794-2.
  float direction;
  // From 0 to 1. After a verifier, the probability that it is genuine.
  float quality;
  minutia_kind kind;
} minutia_point;

// The motion is the best that was found, and means something only for a match.
typedef struct {
  // -10 log10 of the rate at which different fingers score as high: 40 is 1 in 10,000.
  float score;
  // The turn that brings the first print onto the second, from -180 to 180 degrees.
  float rotation;
  // Where the first print's origin lies in the second, in the second's pixels.
  float shift_x;
  float shift_y;
  // How many minutiae were paired; see `minutia_compare_pairs`.
  size_t pair_count;
  // Whether both templates had descriptors of their ridges, from the model in use.
  bool used_texture;
} minutia_comparison;

// Two minutiae taken for the same, by their places in their templates.
typedef struct {
  size_t first;
  size_t second;
} minutia_pair;

// Which candidates stay.
typedef struct {
  size_t size;
  const minutia_verifier *verifier;
  // NULL, or the image's `minutia_audit_map`: minutiae in rewritten regions are distrusted.
  const minutia_image *adjustment_map;
  // A poor print keeps this many of its best candidates, even below the threshold.
  size_t keep_at_least;
  // The least probability kept; -1 takes the verifier's own, and thins crowds for a matcher.
  float threshold;
  // Whether to take the verifier's position, direction and kind, or only to drop.
  bool correct;
  // Whether candidates that miss the image's own minutiae, as another image's do, are an error.
  bool check_fit;
} minutia_verify_options;

// A way to verify: a `MINUTIA_METHOD_`. Only the default one also corrects.
typedef uint32_t minutia_method;

typedef struct {
  size_t size;
  // The most hits to report.
  size_t count;
  // How many templates the first pass hands to the matcher.
  size_t short_list;
  // How many threads work on the search, the caller's included. The default is 1.
  size_t threads;
  // The share of searches for a stranger that may report anyone. The default is 0.001.
  double false_identification_rate;
  // -1, or the least score in place of that rate, whatever the gallery's size.
  float min_score;
} minutia_search_options;

// A template that a search found, and what `minutia_compare` gives for it and the probe.
typedef struct {
  uint64_t id;
  float score;
} minutia_hit;

// What is wrong with a capture: a `MINUTIA_FAULT_`, or several of them as bits.
typedef uint32_t minutia_fault;

// One of them.
typedef struct {
  // Its box, in the image's pixels.
  size_t x;
  size_t y;
  size_t width;
  size_t height;
  // That of its template, or 0 if it shows too few minutiae for one.
  float quality;
  // All that is wrong with it, and the worst of that. Both are 0 for a good capture.
  minutia_fault faults;
  minutia_fault worst_fault;
} minutia_finger;

// What a touch added to a finger.
typedef struct {
  // The share of the touch that no earlier one shows.
  float new_share;
  // From 0 to 1: how much of a square centimetre of skin the finger now holds.
  float completeness;
  // Whether too little was new, so that the user should move the finger.
  bool too_alike;
  // Whether it was stitched to earlier touches. It is kept either way.
  bool stitched;
} minutia_addition;

typedef struct {
  // -10 log10 of the rate at which other fingers score as high against the whole finger.
  float score;
  // The share of the touch that lies on enrolled skin. It means something only for a match.
  float overlap;
  // Whether the finger learnt from it, and should be stored again.
  bool learnt;
} minutia_touch_comparison;

typedef struct {
  size_t size;
  // NULL, or the `MINUTIA_KEY_BYTES` that seal a new registry or open a sealed one.
  const uint8_t *key;
  // NULL for the embedded models.
  const minutia_engine *engine;
  // Whether a missing or empty file becomes a new registry, which only its owner can read.
  bool create;
} minutia_registry_options;

// A person whom a probe matches. The id is freed with the array.
typedef struct {
  const char *person;
  float score;
} minutia_person_hit;

// A person, how many fingers they have, and how many captures those were made of. The id is freed
// with the array.
typedef struct {
  const char *id;
  size_t fingers;
  size_t captures;
} minutia_person;

typedef struct {
  size_t size;
  // NULL, or the options of the search for duplicates.
  const minutia_search_options *search;
  // The least quality of an impression. The default is 0.1.
  float min_quality;
  // Takes a finger that is enrolled already, and so needs no search.
  bool allow_duplicates;
} minutia_enrol_options;

typedef struct {
  size_t size;
  // How many threads work, the caller's included. The default is 1.
  size_t threads;
  // 0, or the number of prints that the rate applies to, where the call sees only some blocks.
  uint64_t population;
  // As in a search for each print or person. The default is 0.001.
  double false_identification_rate;
  // -1, or the least score in place of that rate.
  float min_score;
} minutia_dedupe_options;

// Two templates that match, the lower id first. Pairs that a chain joins share a cluster, from 0.
typedef struct {
  uint64_t ids[2];
  size_t cluster;
  float score;
} minutia_id_pair;

// The same of two people. The ids are freed with the array.
typedef struct {
  const char *people[2];
  size_t cluster;
  float score;
} minutia_person_pair;

// Your extractor. It sets `*out` to an array from `minutia_alloc` or from a call of this library,
// which the library frees, and returns 0. `image` lasts until it returns.
//
// Any other value is a failure, and `*out` is then not read. `MINUTIA_ERROR_NO_FINGER` and
// `MINUTIA_ERROR_TOO_FEW_MINUTIAE` say that the print is unusable, and count as the former.
typedef int (*minutia_extract_fn)(void *context,
                                  const minutia_image *image,
                                  minutia_point **out,
                                  size_t *out_count);

// What your matcher says of two prints.
typedef struct {
  // Higher for the same finger, on your own scale.
  float score;
  // The degrees that turn the probe onto the reference. Leave it NaN if you do not know them.
  float rotation;
} minutia_similarity;

// Your matcher. It fills `*out` and returns 0, or fails as an extractor does.
typedef int (*minutia_match_fn)(void *context,
                                const minutia_point *probe,
                                size_t probe_count,
                                const minutia_point *reference,
                                size_t reference_count,
                                minutia_similarity *out);

// How several scores become one: a `MINUTIA_COMBINE_`.
typedef uint32_t minutia_combine;

// What a system is made of. The default is the built-in extractor and matcher, with no twist.
typedef struct {
  size_t size;
  // Handed to both callbacks. It must outlast the system.
  void *context;
  // NULL for the built-in extractor.
  minutia_extract_fn extractor;
  // NULL for the built-in matcher.
  minutia_match_fn matcher;
  // Serves `verify` and the built-in extractor.
  const minutia_verifier *verifier;
  // Whether your extractor's minutiae are verified and corrected.
  bool verify;
  // Whether to match, turn the image, extract and match again, where the score is close.
  bool twist;
  // Whether your callbacks may run on several threads at once. If not, the system runs one at a
  // time, on the thread that called it, and they must not call the system themselves.
  bool thread_safe;
  // Only a first score from `twist_low` up to `twist_high` is twisted. The defaults suit
  // BOZORTH3; for another scale see `minutia_twist_band`.
  float twist_low;
  float twist_high;
  // The least support among the minutiae for a rotation that is worth a twist; 0 takes any.
  float twist_min_support;
  // Rotations within one step of this many degrees share an extraction.
  float twist_step;
  // How the first and the second score become one. Only the default, `MINUTIA_COMBINE_MEAN`,
  // keeps the matcher's false-match rate: it weighs the higher score by the support.
  minutia_combine twist_combine;
} minutia_system_options;

// What a comparison did. Angles are from -180 to 180 degrees; a figure that it lacks is NaN.
typedef struct {
  // The first score, or the two combined.
  float score;
  float first;
  float second;
  // The turn that brings the probe onto the reference: the matcher's, or else an estimate.
  float rotation;
  // How strongly the minutiae bear the estimate out. Different fingers seldom reach 0.4.
  float support;
  // What each image was turned by.
  float probe_turn;
  float reference_turn;
  minutia_twist_outcome outcome;
  // How many extractions it ran; a reused one does not count.
  size_t extractions;
} minutia_report;

// The form of minutiae whose file does not state it: a `MINUTIA_FORM_`.
typedef uint32_t minutia_form;

// What a file may not say about itself.
typedef struct {
  size_t size;
  // 0, or the size of raw pixels of 8 or 4 bits, or of an xyt file's image.
  size_t width;
  size_t height;
  // 0, or the resolution in place of the file's.
  float dpi;
  minutia_form form;
} minutia_file_options;

// What a file says of one of its fingers.
typedef struct {
  // 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left.
  uint8_t finger;
  // 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 4 to 7 latent, 8 swiped.
  uint8_t impression;
  // Whether it came from an image.
  bool has_image;
} minutia_file_label;

// A standard and its edition: a `MINUTIA_STANDARD_`.
typedef uint32_t minutia_standard;

// What a record says of one impression of one finger.
typedef struct {
  uint16_t width;
  uint16_t height;
  // Pixels per centimetre: 197 for 500 dpi.
  uint16_t x_resolution;
  uint16_t y_resolution;
  // From 0 to 100, 255 where measuring it failed, or -1 where it is not stated.
  int16_t quality;
  // 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left.
  uint8_t finger;
  // Which view of that finger this is.
  uint8_t number;
  // 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 8 swiped.
  uint8_t impression;
} minutia_view;

// The convention of an xyt file, which the file does not state: a `MINUTIA_XYT_`.
typedef uint32_t minutia_xyt_form;

// What a verifier makes of a candidate: a `MINUTIA_FEATURES_`.
typedef uint32_t minutia_features;

// The Gabor functions of one size. Lengths are in samples.
typedef struct {
  // They lie on a square grid with this many centres along a side.
  size_t centres;
  float period;
  float sigma;
} minutia_gabor_scale;

// The default has (5x5 + 3x3) x 4 x 2 = 272 bases.
typedef struct {
  size_t size;
  // NULL for the default two.
  const minutia_gabor_scale *scales;
  size_t scale_count;
  // How many share half a turn.
  size_t orientations;
  // How far the outer centres lie from the middle, along each axis.
  float spread;
  // The penalty on the coefficients' squares: more gives steadier ones.
  float ridge;
} minutia_gabor_options;

// How a network is trained, by RPROP. The same samples and options give the same network.
typedef struct {
  size_t size;
  // The size of each hidden layer; NULL for one of 10.
  const size_t *hidden;
  size_t hidden_count;
  size_t epochs;
  uint64_t seed;
  float weight_decay;
} minutia_network_options;

// Told how far long work has come, on the thread that started it.
typedef void (*minutia_progress_fn)(void *context, const char *stage, size_t done, size_t total);

// How a verifier is trained. Each method reads the fields that name it.
typedef struct {
  size_t size;
  uint64_t seed;
  // Default: the batches; 0 for as many as made the embedded model, or 500 to fine-tune.
  size_t steps;
  // Default: NULL, or called with `context` after each batch.
  minutia_progress_fn progress;
  void *context;
  // Wedge and fused: NULL, or a network and a seed in place of the method's own.
  const minutia_network_options *network;
  // Gabor: how many features are kept, unless `select_above` is stated.
  size_t select_best;
  // Gabor: -1, or the D above which features are kept.
  float select_above;
  // Gabor: what is selected from.
  minutia_features features;
  // Wedge, Gabor and fused: the least probability that it keeps; -1 for the method's own.
  float threshold;
  // Gabor: whether the features are turned onto axes along which they are uncorrelated.
  bool decorrelate;
} minutia_train_options;

// A print to learn from.
typedef struct {
  const minutia_image *image;
  // The same for all impressions of one finger, and for no other.
  const char *finger;
  // The minutiae taken as true; their quality is the labeller's confidence.
  const minutia_point *reference;
  size_t reference_count;
  // What an extractor found, true and false. The default method can do without them.
  const minutia_point *candidates;
  size_t candidate_count;
} minutia_labelled_print;

// How a measurement runs. Its result does not depend on them.
typedef struct {
  size_t size;
  // 1, the default, starts no thread; 0 takes all cores. Others need a thread-safe system.
  size_t threads;
  // NULL, or called with `context`.
  minutia_progress_fn progress;
  void *context;
} minutia_run_options;

// A print to measure a system on.
typedef struct {
  const minutia_image *image;
  // No two prints may share a name.
  const char *name;
  // The same for all impressions of one finger; NULL takes the name up to its last underscore.
  const char *finger;
} minutia_print;

// Which pairs are compared: a `MINUTIA_PROTOCOL_`. The earlier print is the probe.
typedef uint32_t minutia_protocol;

// A figure and its 95% interval; all NaN where the pairs cannot resolve it.
typedef struct {
  double value;
  double low;
  double high;
} minutia_estimate;

// The paired t-test of one figure at one angle. A p-value is given as its logarithm to base 10.
typedef struct {
  // The figure's mean with the images upright, and turned.
  double upright;
  double turned;
  minutia_estimate percent_change;
  // Cohen's d of the fingers' means.
  minutia_estimate effect;
  // The published test, on every observation, which rejects too often.
  double log10_p_each;
  // The test on each finger's mean, and the same after Holm's correction, which decides.
  double log10_p_fingers;
  double log10_p_corrected;
  minutia_verdict verdict;
} minutia_turn_test;

// How the number of features in an image changes with one turn.
typedef struct {
  float degrees;
  minutia_turn_test counts;
  // The published form, on the size of each image's change.
  double log10_p_absolute;
  // The share of images whose count changed.
  double changed;
} minutia_count_test;

// The results at one angle.
typedef struct {
  float degrees;
  // On the genuine pairs, with the earlier print turned.
  minutia_turn_test scores;
  // With the minutiae turned, not extracted again. If only `scores` rejects, the extractor is
  // the cause; if this does too, the matcher.
  minutia_turn_test control;
  minutia_count_test counts;
  // The share of minutiae that come back within 12 px and 30 degrees, and within 1 and 2.
  double returned;
  double returned_exactly;
  // The turned prints that failed to extract.
  size_t failed_prints;
} minutia_turn;

// Your detector. It sets `*out` to the number of features in `image`, and returns 0.
typedef int (*minutia_count_fn)(void *context, const minutia_image *image, size_t *out);

// One pair of prints, by their places; see `minutia_scores_name`.
typedef struct {
  size_t probe;
  size_t reference;
  float score;
  bool genuine;
  // Whether the system gave no score.
  bool failed;
} minutia_scored_pair;

// The figures of the FVC protocol. Rates are shares from 0 to 1.
typedef struct {
  size_t prints;
  size_t fingers;
  uint64_t genuine_pairs;
  uint64_t impostor_pairs;
  size_t failed_prints;
  size_t failed_pairs;
  minutia_estimate eer;
  // The FNMR at an FMR of 1%, of 0.1%, and of 0.
  minutia_estimate fmr100;
  minutia_estimate fmr1000;
  minutia_estimate zero_fmr;
} minutia_summary;

// The error rates when scores of `threshold` or more match.
typedef struct {
  double fmr;
  double fnmr;
  float threshold;
} minutia_operating_point;

// What was discounted, and what is left.
typedef struct {
  // In decibels, against the raw image after the allowed corrections.
  double psnr;
  double ssim;
  // The share of the processed image that was rewritten.
  float rewritten;
  // The share of it that the raw one covers. The rest cannot be audited.
  float coverage;
  // The geometric correction at the middle of the print.
  float shift_x;
  float shift_y;
  float rotation;
  float scale;
  // The processed grey for each raw one.
  uint8_t tone_curve[256];
} minutia_audit_summary;

// A connected region that was rewritten, in pixels of the processed image.
typedef struct {
  size_t left;
  size_t top;
  size_t width;
  size_t height;
  size_t area;
  // Its highest level in the map, from 0 to 1.
  float peak;
} minutia_region;

// A minutia that differs between the two images, in pixels of the processed one.
typedef struct {
  minutia_change_kind kind;
  minutia_point point;
  // What an altered one was; otherwise the same as `point`.
  minutia_point before;
  // The map's level there. Near 0, the extractor's own unsteadiness is the likelier cause.
  float adjustment;
} minutia_change;

// What other impressions of a finger say of one minutia.
typedef struct {
  minutia_point point;
  // How many of them match the print and show the skin where it lies.
  size_t seen_by;
  // How many of them have it too.
  size_t confirmed_by;
} minutia_confirmation;

// A plot of scores: a `MINUTIA_PLOT_`.
typedef uint32_t minutia_plot;

#define MINUTIA_KIND_UNKNOWN 0

#define MINUTIA_KIND_ENDING 1

#define MINUTIA_KIND_BIFURCATION 2

#define MINUTIA_METHOD_DEFAULT 0

#define MINUTIA_METHOD_WEDGE 1

#define MINUTIA_METHOD_GABOR 2

#define MINUTIA_METHOD_FUSED 3

#define MINUTIA_FAULT_TOO_FAINT 1

#define MINUTIA_FAULT_TOO_DARK 2

#define MINUTIA_FAULT_BLURRED 4

#define MINUTIA_FAULT_TOO_LITTLE_FINGER 8

// The finger runs off this side of the image.
#define MINUTIA_FAULT_OFF_LEFT 16

#define MINUTIA_FAULT_OFF_RIGHT 32

#define MINUTIA_FAULT_OFF_TOP 64

#define MINUTIA_FAULT_OFF_BOTTOM 128

#define MINUTIA_FAULT_SEVERAL_FINGERS 256

#define MINUTIA_FAULT_RESIDUE 512

#define MINUTIA_FAULT_NOISY 1024

#define MINUTIA_COMBINE_MAX 0

#define MINUTIA_COMBINE_MEAN 1

#define MINUTIA_COMBINE_LAST 2

// Native xyt, but text that looks like `-m1` is refused.
#define MINUTIA_FORM_DEFAULT 0

#define MINUTIA_FORM_XYT 1

#define MINUTIA_FORM_M1 2

// A file of no known kind is an ISO 19794-2 card record, of three or of five bytes a minutia.
#define MINUTIA_FORM_COMPACT_CARD 3

#define MINUTIA_FORM_NORMAL_CARD 4

#define MINUTIA_STANDARD_ISO_2005 0

#define MINUTIA_STANDARD_ISO_2011 1

#define MINUTIA_STANDARD_ANSI_2004 2

#define MINUTIA_STANDARD_ANSI_2009 3

// The native form, but text that looks like `-m1` is refused.
#define MINUTIA_XYT_DEFAULT 0

#define MINUTIA_XYT_NATIVE 1

#define MINUTIA_XYT_M1 2

// The roots of 180 wedge energies.
#define MINUTIA_FEATURES_WEDGE 0

// The 272 Gabor coefficients, of the negative image for a bifurcation.
#define MINUTIA_FEATURES_GABOR 1

// Their relative phases, which bear a misplaced candidate and need no kind.
#define MINUTIA_FEATURES_GABOR_PHASES 2

#define MINUTIA_PROTOCOL_ALL_PAIRS 0

// Every genuine pair, and as impostors the first impressions of the fingers.
#define MINUTIA_PROTOCOL_FVC 1

#define MINUTIA_PLOT_DET 0

#define MINUTIA_PLOT_ROC 1

// The percent improvement in FNMR of each further system over the first.
#define MINUTIA_PLOT_IMPROVEMENT 2

// The genuine and the impostor scores of one system.
#define MINUTIA_PLOT_DISTRIBUTIONS 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *minutia_version(void);

// The `MINUTIA_ABI_VERSION` that the library was built with.
uint32_t minutia_abi_version(void);

// One line on why this thread's last failing call failed, or "". It is valid until the next
// failure on this thread.
const char *minutia_error_message(void);

// Who has the finger, if this thread's last failure was `MINUTIA_ERROR_DUPLICATE_FINGER`; otherwise
// "". It is valid until the next failure on this thread.
const char *minutia_error_person(void);

// What the callback returned, if that was this thread's last failure; otherwise 0.
int minutia_callback_code(void);

// The library's `malloc`, for an array that a callback hands over.
void *minutia_alloc(size_t bytes);

// Frees an array or a text that the library returned. Handles have calls of their own.
void minutia_free(void *memory);

// Copies `height` rows of `width` grey pixels, from the top, that start `stride` bytes apart.
minutia_status minutia_image_new(const uint8_t *pixels,
                                 size_t width,
                                 size_t height,
                                 size_t stride,
                                 float dpi,
                                 minutia_image **out);

// Reads a WSQ, PNG, TIFF, BMP, JPEG, JPEG 2000 or PGM file, or a container that holds one image.
// A `dpi` of 0 takes the file's, or else 500.
minutia_status minutia_image_open(const char *path, float dpi, minutia_image **out);

// The same from a file's bytes.
minutia_status minutia_image_from_bytes(const uint8_t *bytes,
                                        size_t length,
                                        float dpi,
                                        minutia_image **out);

// Generates print number `impression` of finger number `finger`, on 320x400 pixels at 500 dpi.
// `out_points` and `out_count`, which may be NULL, get its true minutiae.
minutia_status minutia_image_generate(uint64_t finger,
                                      uint64_t impression,
                                      minutia_image **out,
                                      minutia_point **out_points,
                                      size_t *out_count);

void minutia_image_free(minutia_image *image);

size_t minutia_image_width(const minutia_image *image);

size_t minutia_image_height(const minutia_image *image);

float minutia_image_dpi(const minutia_image *image);

minutia_dpi_source minutia_image_dpi_source(const minutia_image *image);

// Row by row from the top, with no padding. They last as long as the image.
const uint8_t *minutia_image_pixels(const minutia_image *image);

// An 8-bit grey PNG that states the resolution.
minutia_status minutia_image_to_png(const minutia_image *image, uint8_t **out, size_t *out_count);

// Turns it counter-clockwise, on a canvas that holds all of it. Quarter turns are lossless.
minutia_status minutia_image_rotate(const minutia_image *image, float degrees, minutia_image **out);

// Moves minutiae of `image` into its copy turned by `degrees`, or with `back` from that copy into
// `image`, leaving out those in the new corners.
minutia_status minutia_image_rotate_points(const minutia_image *image,
                                           float degrees,
                                           bool back,
                                           const minutia_point *points,
                                           size_t count,
                                           minutia_point **out,
                                           size_t *out_count);

// The same print at another resolution.
minutia_status minutia_image_rescale(const minutia_image *image, float dpi, minutia_image **out);

// The print with even contrast, and its ridges enhanced in the Fourier domain.
minutia_status minutia_image_enhance(const minutia_image *image, minutia_image **out);

// The built-in extractor's minutiae. `verifier` is NULL, or a trained or fine-tuned default one.
minutia_status minutia_extract(const minutia_image *image,
                               const minutia_verifier *verifier,
                               minutia_point **out,
                               size_t *out_count);

// Finds the minutiae and describes the ridges around them. An image that gives no template says
// why: no finger, a bad capture, too few minutiae, or a resolution that its ridges contradict.
minutia_status minutia_template_from_image(const minutia_image *image, minutia_template **out);

// A template of your own minutiae. With their `image` it matches far better, and `dpi` is not used;
// `image` may be NULL. With it, qualities that are all the same are replaced by the verifier's.
minutia_status minutia_template_from_points(const minutia_point *points,
                                            size_t count,
                                            const minutia_image *image,
                                            float dpi,
                                            minutia_template **out);

// Reads what `minutia_template_to_bytes` wrote.
minutia_status minutia_template_from_bytes(const uint8_t *bytes,
                                           size_t length,
                                           minutia_template **out);

// The template in the library's versioned, checksummed format.
minutia_status minutia_template_to_bytes(const minutia_template *print,
                                         uint8_t **out,
                                         size_t *out_count);

// The same minutiae alone.
minutia_status minutia_template_without_texture(const minutia_template *print,
                                                minutia_template **out);

void minutia_template_free(minutia_template *print);

// Its minutiae, in pixels at `minutia_template_dpi`.
minutia_status minutia_template_points(const minutia_template *print,
                                       minutia_point **out,
                                       size_t *out_count);

float minutia_template_dpi(const minutia_template *print);

// From 0 to 1: the higher, the less often the template fails to match its own finger.
minutia_status minutia_template_quality(const minutia_template *print, float *out);

// Compares two prints. Swapping them gives the same score and the opposite motion.
minutia_status minutia_compare(const minutia_template *first,
                               const minutia_template *second,
                               minutia_comparison *out);

// Compares the one finger of each image. One of up to 192 by 192 pixels is compared by its ridges
// too, which misses far fewer owners than its template does, and needs no minutiae.
minutia_status minutia_compare_images(const minutia_image *first,
                                      const minutia_image *second,
                                      minutia_comparison *out);

// The score alone, which is quicker.
minutia_status minutia_compare_score(const minutia_template *first,
                                     const minutia_template *second,
                                     float *out);

// The second print's pixels for each of the first's, which the motion of `minutia_compare` includes.
// It is the ratio of their stated resolutions, unless they agree better at the scale of their ridges.
minutia_status minutia_compare_scale(const minutia_template *first,
                                     const minutia_template *second,
                                     float *out);

// The minutiae that the comparison takes for the same.
minutia_status minutia_compare_pairs(const minutia_template *first,
                                     const minutia_template *second,
                                     minutia_pair **out,
                                     size_t *out_count);

// The least score that is a match, if different fingers may match at `false_match_rate`, such as
// 1e-4. No score reaches that of a rate that is not above 0 and at most 1.
float minutia_score_for_rate(double false_match_rate);

minutia_status minutia_verify_options_init(minutia_verify_options *options, size_t size);

// The candidates that stay, corrected, in their order. An image with no finger keeps none.
// `out_indices`, which may be NULL, gets each one's place among the candidates.
minutia_status minutia_verify(const minutia_image *image,
                              const minutia_point *points,
                              size_t count,
                              const minutia_verify_options *options,
                              minutia_point **out,
                              size_t *out_count,
                              size_t **out_indices);

// Writes all `count` candidates to `out`, which may be `points`: each with its probability of
// being genuine as its quality, and with whatever the verifier corrects.
minutia_status minutia_assess(const minutia_image *image,
                              const minutia_point *points,
                              size_t count,
                              const minutia_verifier *verifier,
                              minutia_point *out);

// The model of `method` that comes with the library.
minutia_status minutia_verifier_new(minutia_method method, minutia_verifier **out);

// Reads a stored verifier of any method.
minutia_status minutia_verifier_from_bytes(const uint8_t *bytes,
                                           size_t length,
                                           minutia_verifier **out);

// The model in the library's versioned, checksummed format.
minutia_status minutia_verifier_to_bytes(const minutia_verifier *verifier,
                                         uint8_t **out,
                                         size_t *out_count);

void minutia_verifier_free(minutia_verifier *verifier);

minutia_status minutia_gallery_new(minutia_gallery **out);

// Reads what `minutia_gallery_save` wrote. A file that is damaged anywhere is refused.
minutia_status minutia_gallery_open(const char *path, minutia_gallery **out);

// Replaces the file in one step: a failure or a killed process leaves the previous one whole. A
// file that has changed since this gallery opened or saved it gives `MINUTIA_ERROR_FILE_CHANGED`.
minutia_status minutia_gallery_save(const minutia_gallery *gallery, const char *path);

void minutia_gallery_free(minutia_gallery *gallery);

// Adds a copy of `print` under an id that is not taken.
minutia_status minutia_gallery_add(const minutia_gallery *gallery,
                                   uint64_t id,
                                   const minutia_template *print);

minutia_status minutia_gallery_replace(const minutia_gallery *gallery,
                                       uint64_t id,
                                       const minutia_template *print);

minutia_status minutia_gallery_remove(const minutia_gallery *gallery, uint64_t id);

// A copy of the template under `id`.
minutia_status minutia_gallery_get(const minutia_gallery *gallery,
                                   uint64_t id,
                                   minutia_template **out);

size_t minutia_gallery_count(const minutia_gallery *gallery);

// Every id, in no particular order.
minutia_status minutia_gallery_ids(const minutia_gallery *gallery,
                                   uint64_t **out,
                                   size_t *out_count);

// The ids of the templates whose descriptors are from another model than the gallery's. They
// are found by their minutiae alone.
minutia_status minutia_gallery_outdated_ids(const minutia_gallery *gallery,
                                            uint64_t **out,
                                            size_t *out_count);

minutia_status minutia_search_options_init(minutia_search_options *options, size_t size);

// The templates that match `probe`, the best first, and the lower id first among equals.
minutia_status minutia_search(const minutia_gallery *gallery,
                              const minutia_template *probe,
                              const minutia_search_options *options,
                              minutia_hit **out,
                              size_t *out_count);

// Searches a gallery that is one part of a larger one. The bytes, which hold ids and scores and no
// fingerprint, are for `minutia_search_merge` on any machine.
minutia_status minutia_search_part(const minutia_gallery *gallery,
                                   const minutia_template *probe,
                                   const minutia_search_options *options,
                                   uint8_t **out,
                                   size_t *out_count);

// The hits of one gallery that holds everything, from `count` parts' bytes, in any order.
minutia_status minutia_search_merge(const uint8_t *const *parts,
                                    const size_t *lengths,
                                    size_t count,
                                    minutia_hit **out,
                                    size_t *out_count);

// Reads the models that `minutia train` wrote to `folder`; the embedded ones serve for the rest.
minutia_status minutia_engine_open(const char *folder, minutia_engine **out);

void minutia_engine_free(minutia_engine *engine);

// As `minutia_template_from_image`.
minutia_status minutia_engine_template_from_image(const minutia_engine *engine,
                                                  const minutia_image *image,
                                                  minutia_template **out);

// As `minutia_template_from_points`.
minutia_status minutia_engine_template_from_points(const minutia_engine *engine,
                                                   const minutia_point *points,
                                                   size_t count,
                                                   const minutia_image *image,
                                                   float dpi,
                                                   minutia_template **out);

// As `minutia_compare`.
minutia_status minutia_engine_compare(const minutia_engine *engine,
                                      const minutia_template *first,
                                      const minutia_template *second,
                                      minutia_comparison *out);

// A gallery that is searched with these models: the one saved at `path`, or an empty one for NULL.
minutia_status minutia_engine_gallery(const minutia_engine *engine,
                                      const char *path,
                                      minutia_gallery **out);

// The reason, if this thread's last failure was `MINUTIA_ERROR_BAD_CAPTURE`; otherwise 0.
minutia_fault minutia_error_fault(void);

// One fault in words, and what the operator can do about it.
minutia_status minutia_fault_text(minutia_fault fault, char **out);

// A copy of `image` with what you know of its sensor. With `pin_dpi`, its resolution is taken as
// right. `min_contrast` is the least of a finger's ridges in grey levels, or NaN for the default.
minutia_status minutia_image_with_sensor(const minutia_image *image,
                                         bool pin_dpi,
                                         float min_contrast,
                                         minutia_image **out);

// Every finger in `image`, and at least one: from left to right for a hand, and row by row for a
// card. `engine` is NULL for the embedded models.
minutia_status minutia_fingers_find(const minutia_image *image,
                                    const minutia_engine *engine,
                                    minutia_fingers **out);

void minutia_fingers_free(minutia_fingers *fingers);

size_t minutia_fingers_count(const minutia_fingers *fingers);

minutia_status minutia_fingers_get(const minutia_fingers *fingers,
                                   size_t index,
                                   minutia_finger *out);

// The template of one finger, with minutiae in the pixels of the whole image.
minutia_status minutia_fingers_template(const minutia_fingers *fingers,
                                        size_t index,
                                        minutia_template **out);

// A finger with no touches yet. `engine` is NULL for the embedded models.
minutia_status minutia_enrolled_new(const minutia_engine *engine, minutia_enrolled **out);

// Reads what `minutia_enrolled_to_bytes` wrote. `engine` is NULL for the embedded models.
minutia_status minutia_enrolled_from_bytes(const uint8_t *bytes,
                                           size_t length,
                                           const minutia_engine *engine,
                                           minutia_enrolled **out);

// The finger in the library's versioned, checksummed format.
minutia_status minutia_enrolled_to_bytes(const minutia_enrolled *finger,
                                         uint8_t **out,
                                         size_t *out_count);

void minutia_enrolled_free(minutia_enrolled *finger);

// Adds a touch, and stitches it to those that it overlaps. An unusable one changes nothing, and
// gives `MINUTIA_ERROR_NO_FINGER` or `MINUTIA_ERROR_BAD_CAPTURE`.
minutia_status minutia_enrolled_add(const minutia_enrolled *finger,
                                    const minutia_image *touch,
                                    minutia_addition *out);

float minutia_enrolled_completeness(const minutia_enrolled *finger);

// Compares a touch, at any rotation, with the finger as a whole.
minutia_status minutia_enrolled_compare(const minutia_enrolled *finger,
                                        const minutia_image *touch,
                                        minutia_touch_comparison *out);

// The same, and if the touch matches by a wide margin, the finger keeps its new area.
minutia_status minutia_enrolled_compare_and_learn(const minutia_enrolled *finger,
                                                  const minutia_image *touch,
                                                  minutia_touch_comparison *out);

minutia_status minutia_impressions_new(minutia_impressions **out);

void minutia_impressions_free(minutia_impressions *impressions);

// Adds each finger in `image`; `position` may also be a slap's, such as 13 for the right hand.
// An image of up to 192 by 192 pixels is one touch. `engine` is NULL for the embedded models.
minutia_status minutia_impressions_add_image(minutia_impressions *impressions,
                                             const minutia_image *image,
                                             uint8_t position,
                                             const minutia_engine *engine);

// Adds each finger of `file`, in the file's positions if `position` is 0.
minutia_status minutia_impressions_add_file(minutia_impressions *impressions,
                                            const minutia_file *file,
                                            uint8_t position);

minutia_status minutia_impressions_add_template(minutia_impressions *impressions,
                                                const minutia_template *print,
                                                uint8_t position);

// Adds a copy of a finger of touches.
minutia_status minutia_impressions_add_enrolled(minutia_impressions *impressions,
                                                const minutia_enrolled *finger,
                                                uint8_t position);

size_t minutia_impressions_count(const minutia_impressions *impressions);

// A copy of one's template, and its position unless `out_position` is NULL.
minutia_status minutia_impressions_get(const minutia_impressions *impressions,
                                       size_t index,
                                       minutia_template **out,
                                       uint8_t *out_position);

// The same for one that is a finger of touches.
minutia_status minutia_impressions_get_enrolled(const minutia_impressions *impressions,
                                                size_t index,
                                                minutia_enrolled **out,
                                                uint8_t *out_position);

minutia_status minutia_registry_options_init(minutia_registry_options *options, size_t size);

// The time does not depend on the registry's size: its first search loads the templates.
minutia_status minutia_registry_open(const char *path,
                                     const minutia_registry_options *options,
                                     minutia_registry **out);

void minutia_registry_free(minutia_registry *registry);

// Loads the templates now, so that the first search does not wait for that.
minutia_status minutia_registry_load(const minutia_registry *registry);

// The score of `probe` against one person. It is on the scale of `minutia_score_for_rate`, however
// many fingers and impressions either side has.
minutia_status minutia_registry_check(const minutia_registry *registry,
                                      const char *person,
                                      const minutia_impressions *probe,
                                      float *out);

// The people whom `probe` matches, the best first.
minutia_status minutia_registry_identify(const minutia_registry *registry,
                                         const minutia_impressions *probe,
                                         const minutia_search_options *options,
                                         minutia_person_hit **out,
                                         size_t *out_count);

// No byte of their templates stays in the file or its journal.
minutia_status minutia_registry_remove(const minutia_registry *registry, const char *person);

// The number of people.
minutia_status minutia_registry_count(const minutia_registry *registry, uint64_t *out);

// Everybody, in the order of their ids' bytes.
minutia_status minutia_registry_list(const minutia_registry *registry,
                                     minutia_person **out,
                                     size_t *out_count);

// A person's templates as they were enrolled, finger by finger.
minutia_status minutia_registry_get(const minutia_registry *registry,
                                    const char *person,
                                    minutia_impressions **out);

// A record with a view for each of a person's impressions.
minutia_status minutia_registry_record(const minutia_registry *registry,
                                       const char *person,
                                       minutia_record **out);

// Seals every template with the `MINUTIA_KEY_BYTES` of `key`, or unseals them for NULL, in one
// transaction. Other handles then give `MINUTIA_ERROR_WRONG_KEY` until they are opened with it.
minutia_status minutia_registry_change_key(const minutia_registry *registry, const uint8_t *key);

minutia_status minutia_enrol_options_init(minutia_enrol_options *options, size_t size);

// Enrols `person`, or adds to their fingers. Impressions that were added alone and with no position
// are of one finger. Nothing is stored with `MINUTIA_ERROR_BAD_CAPTURE`, `_NOT_ONE_FINGER`,
// `_REPEATED_FINGER` or `_DUPLICATE_FINGER`.
minutia_status minutia_registry_enrol(const minutia_registry *registry,
                                      const char *person,
                                      const minutia_impressions *impressions,
                                      const minutia_enrol_options *options);

// Enrols `count` people in one transaction. `out` gets `count` results: `MINUTIA_OK`, or why that
// person was refused. If the call itself fails, nobody is enrolled.
minutia_status minutia_registry_import(const minutia_registry *registry,
                                       const char *const *people,
                                       const minutia_impressions *const *impressions,
                                       size_t count,
                                       const minutia_enrol_options *options,
                                       minutia_status *out);

minutia_status minutia_dedupe_options_init(minutia_dedupe_options *options, size_t size);

// The matching pairs in `gallery`, each once; or, unless `other` is NULL, those between the two,
// which must share no id.
minutia_status minutia_gallery_dedupe(const minutia_gallery *gallery,
                                      const minutia_gallery *other,
                                      const minutia_dedupe_options *options,
                                      minutia_id_pair **out,
                                      size_t *out_count);

// The pairs of people who match, each once.
minutia_status minutia_registry_dedupe(const minutia_registry *registry,
                                       const minutia_dedupe_options *options,
                                       minutia_person_pair **out,
                                       size_t *out_count);

// Cleans the list that `get_minutiae` found in `pixels`, in place: it frees the false entries,
// corrects the rest, and renumbers their neighbours. `free_minutiae` then frees it as usual.
//
// The list holds only 32 directions, so give `bozorth_main` `out_xyt`, which may be NULL: it gets
// the best 150 with their directions to the degree.
minutia_status minutia_verify_nbis(struct minutiae *minutiae,
                                   const uint8_t *pixels,
                                   size_t width,
                                   size_t height,
                                   float dpi,
                                   const minutia_verify_options *options,
                                   struct xyt_struct *out_xyt);

// Cleans an `xyt_struct` of MINDTCT's native form, not `-m1`, in place, and sorts it again.
minutia_status minutia_verify_xyt(struct xyt_struct *xyt,
                                  const uint8_t *pixels,
                                  size_t width,
                                  size_t height,
                                  float dpi,
                                  const minutia_verify_options *options);

// The minutiae of an NBIS list, with their reliability as their quality.
minutia_status minutia_points_from_nbis(const struct minutiae *minutiae,
                                        minutia_point **out,
                                        size_t *out_count);

// The minutiae of an `xyt_struct` of the native form, whose image has `height` rows.
minutia_status minutia_points_from_xyt(const struct xyt_struct *xyt,
                                       size_t height,
                                       minutia_point **out,
                                       size_t *out_count);

// The best 150 points, ready for `bozorth_main`. It sees only differences, so where the image's
// `height` is not known, `MINUTIA_MAX_SIDE` serves.
minutia_status minutia_points_to_xyt(const minutia_point *points,
                                     size_t count,
                                     size_t height,
                                     struct xyt_struct *out);

minutia_status minutia_system_options_init(minutia_system_options *options, size_t size);

// The band to twist for a matcher whose scores start at 0 and that accepts a pair at `threshold`.
minutia_status minutia_twist_band(float threshold, float *out_low, float *out_high);

minutia_status minutia_system_new(const minutia_system_options *options, minutia_system **out);

// One system that runs all of `systems`, whose scores are on one scale, and combines the scores.
// They may be freed afterwards, and must not be fused themselves.
minutia_status minutia_system_fuse(const minutia_system *const *systems,
                                   size_t count,
                                   minutia_combine combine,
                                   minutia_system **out);

void minutia_system_free(minutia_system *system);

// Runs the system's extractor on `image`, and keeps the image for turning.
minutia_status minutia_subject_from_image(const minutia_system *system,
                                          const minutia_image *image,
                                          minutia_subject **out);

// A subject of minutiae that you have already, taken as they are. If `image` is NULL, they are in
// pixels at `dpi`, and only the other side of a comparison can be turned.
minutia_status minutia_subject_from_points(const minutia_system *system,
                                           const minutia_point *points,
                                           size_t count,
                                           const minutia_image *image,
                                           float dpi,
                                           minutia_subject **out);

void minutia_subject_free(minutia_subject *subject);

// The score of two subjects of this system. `out_reports`, which may be NULL, has room for one
// report, or for one from each system that was fused.
minutia_status minutia_system_compare(const minutia_system *system,
                                      const minutia_subject *probe,
                                      const minutia_subject *reference,
                                      float *out,
                                      minutia_report *out_reports);

minutia_status minutia_file_options_init(minutia_file_options *options, size_t size);

// Opens a file of any kind, and makes a template of every finger in it: an image, a slap, an
// ANSI/NIST-ITL transaction, an ISO or ANSI record, base64 or XML of those, NBIS's text or a stored
// template. A print that cannot be used is left out with a note, unless all are.
minutia_status minutia_file_open(const char *path,
                                 const minutia_file_options *options,
                                 minutia_file **out);

// The same from a file's bytes.
minutia_status minutia_file_from_bytes(const uint8_t *bytes,
                                       size_t length,
                                       const minutia_file_options *options,
                                       minutia_file **out);

void minutia_file_free(minutia_file *file);

// How many fingers it has: at least one.
size_t minutia_file_count(const minutia_file *file);

minutia_status minutia_file_finger(const minutia_file *file, size_t index, minutia_file_label *out);

minutia_status minutia_file_template(const minutia_file *file,
                                     size_t index,
                                     minutia_template **out);

// The whole image that a finger was found in, which the fingers of a slap share.
minutia_status minutia_file_image(const minutia_file *file, size_t index, minutia_image **out);

// A record with a view for each finger, with its position, its quality and its image's size.
minutia_status minutia_file_record(const minutia_file *file, minutia_record **out);

// A line for each thing that was assumed or left out, such as a resolution.
minutia_status minutia_file_notes(const minutia_file *file, char **out);

// A record with no views.
minutia_status minutia_record_new(minutia_record **out);

// Reads a record of any of the four standards, told apart by content: bare, in base64 or XML, or as
// the ANSI 378 fields of an ANSI/NIST-ITL transaction.
minutia_status minutia_record_from_bytes(const uint8_t *bytes, size_t length, minutia_record **out);

// The record in `standard`. A view keeps its best 255 minutiae. The last two outputs, which may be
// NULL, say how many minutiae and how many standard extension blocks were left out.
//
// A finger code that the standard lacks, such as a slap's, becomes 0, and an impression code the
// nearest. ISO 19794-2:2005 refuses a contactless view.
minutia_status minutia_record_to_bytes(const minutia_record *record,
                                       minutia_standard standard,
                                       uint8_t **out,
                                       size_t *out_count,
                                       size_t *out_dropped_minutiae,
                                       size_t *out_dropped_extensions);

void minutia_record_free(minutia_record *record);

// Adds a view of points that lie in an image of this size; see `minutia_view` for the last three.
// No other thread may use the record meanwhile.
minutia_status minutia_record_add_view(minutia_record *record,
                                       const minutia_point *points,
                                       size_t count,
                                       size_t width,
                                       size_t height,
                                       float dpi,
                                       uint8_t finger,
                                       uint8_t number,
                                       uint8_t impression);

// Adds a view for each finger that the built-in extractor finds in `image`, with the image's size,
// the minutiae's kinds and the finger's quality. `finger` may be a slap's code, such as 13.
// No other thread may use the record meanwhile.
minutia_status minutia_record_add_image(minutia_record *record,
                                        const minutia_image *image,
                                        uint8_t finger,
                                        uint8_t impression);

// The standard that it was read as.
minutia_standard minutia_record_standard(const minutia_record *record);

size_t minutia_record_view_count(const minutia_record *record);

minutia_status minutia_record_view(const minutia_record *record, size_t index, minutia_view *out);

// A view's minutiae, in its pixels, which are not square if its resolutions differ.
minutia_status minutia_record_points(const minutia_record *record,
                                     size_t index,
                                     minutia_point **out,
                                     size_t *out_count);

// A template of a view's minutiae, stretched to square pixels.
minutia_status minutia_record_template(const minutia_record *record,
                                       size_t index,
                                       minutia_template **out);

// The bytes of an image, a text, a record, a template or a model, if it is within its limit.
minutia_status minutia_read_file(const char *path, uint8_t **out, size_t *out_count);

// Reads xyt text of three or four columns. The native form needs its image's `height`.
minutia_status minutia_read_xyt(const uint8_t *bytes,
                                size_t length,
                                minutia_xyt_form form,
                                size_t height,
                                minutia_point **out,
                                size_t *out_count);

// Writes four columns, in the order given, as `bozorth3` reads them.
minutia_status minutia_write_xyt(const minutia_point *points,
                                 size_t count,
                                 minutia_xyt_form form,
                                 size_t height,
                                 char **out);

// Reads a `.min` file. `out_width` and `out_height`, which may be NULL, get its image's size.
minutia_status minutia_read_min(const uint8_t *bytes,
                                size_t length,
                                minutia_point **out,
                                size_t *out_count,
                                size_t *out_width,
                                size_t *out_height);

// Writes a `.min` file with no neighbours. Directions go to the nearest of 32.
minutia_status minutia_write_min(const minutia_point *points,
                                 size_t count,
                                 size_t width,
                                 size_t height,
                                 char **out);

// For each point, `side` x `side` samples of the normalised ridges, row by row, `spacing` pixels
// (at 500 dpi) apart, with the point facing east. Dark ridges are positive, and the outside is 0.
minutia_status minutia_patches(const minutia_image *image,
                               const minutia_point *points,
                               size_t count,
                               size_t side,
                               float spacing,
                               float **out,
                               size_t *out_count);

// A row of `features` for each point, as the wedge or the Gabor verifier sees it.
minutia_status minutia_point_features(const minutia_image *image,
                                      const minutia_point *points,
                                      size_t count,
                                      minutia_features features,
                                      float **out,
                                      size_t *out_count);

minutia_status minutia_gabor_options_init(minutia_gabor_options *options, size_t size);

minutia_status minutia_gabor_new(const minutia_gabor_options *options, minutia_gabor **out);

void minutia_gabor_free(minutia_gabor *gabor);

// A patch for each basis: by scale, orientation, the centre's row, its column, and real or
// imaginary part.
minutia_status minutia_gabor_bases(const minutia_gabor *gabor, float **out, size_t *out_count);

// For each of `count` patches, its coefficients in closed form.
minutia_status minutia_gabor_expand(const minutia_gabor *gabor,
                                    const float *patches,
                                    size_t count,
                                    float **out,
                                    size_t *out_count);

// One patch's coefficients after `rounds` of Daugman's iteration, which tends to the closed form.
minutia_status minutia_gabor_iterate(const minutia_gabor *gabor,
                                     const float *patch,
                                     size_t rounds,
                                     float **out,
                                     size_t *out_count);

// The patch that one coefficient for each basis adds up to.
minutia_status minutia_gabor_reconstruct(const minutia_gabor *gabor,
                                         const float *coefficients,
                                         size_t count,
                                         float **out,
                                         size_t *out_count);

// The filters of `order` harmonics, from 1 to 180. The published order is 18.
minutia_status minutia_wedge_new(size_t order, minutia_wedge **out);

void minutia_wedge_free(minutia_wedge *wedge);

// A patch for each even basis, from the first harmonic, and then for each odd one.
minutia_status minutia_wedge_bases(const minutia_wedge *wedge, float **out, size_t *out_count);

// Two patches: the even and the odd filter that point at `degrees`.
minutia_status minutia_wedge_steer(const minutia_wedge *wedge,
                                   float degrees,
                                   float **out,
                                   size_t *out_count);

// For each of `count` patches, its energy in each direction.
minutia_status minutia_wedge_energies(const minutia_wedge *wedge,
                                      const float *patches,
                                      size_t count,
                                      float **out,
                                      size_t *out_count);

// Copies `count` rows of `width` features, and for each a label: 0 if it is false, else genuine.
minutia_status minutia_samples_new(const float *features,
                                   size_t count,
                                   size_t width,
                                   const uint8_t *labels,
                                   minutia_samples **out);

// The same samples with only the features at `indices`.
minutia_status minutia_samples_select(const minutia_samples *samples,
                                      const size_t *indices,
                                      size_t count,
                                      minutia_samples **out);

void minutia_samples_free(minutia_samples *samples);

// Each feature's D: the distance between the classes' means over the sum of their deviations.
minutia_status minutia_samples_discriminability(const minutia_samples *samples,
                                                float **out,
                                                size_t *out_count);

// The indices of the `count` features of highest D, best first.
minutia_status minutia_samples_best(const minutia_samples *samples,
                                    size_t count,
                                    size_t **out,
                                    size_t *out_count);

// The indices of the features whose D exceeds `threshold`, best first.
minutia_status minutia_samples_above(const minutia_samples *samples,
                                     float threshold,
                                     size_t **out,
                                     size_t *out_count);

minutia_status minutia_network_options_init(minutia_network_options *options, size_t size);

minutia_status minutia_classifier_train_network(const minutia_samples *samples,
                                                const minutia_network_options *options,
                                                minutia_classifier **out);

// Fits two Gaussians with diagonal covariance. `prior` is the probability of a genuine sample, or
// -1 for their share among `samples`.
minutia_status minutia_classifier_train_bayes(const minutia_samples *samples,
                                              float prior,
                                              minutia_classifier **out);

// Finds the direction along which the classes lie furthest apart for their spread.
minutia_status minutia_classifier_train_fisher(const minutia_samples *samples,
                                               minutia_classifier **out);

// Writes a score for each of `count` rows of `width` features, positive for genuine: the log odds,
// or the place along Fisher's direction.
minutia_status minutia_classifier_scores(const minutia_classifier *classifier,
                                         const float *features,
                                         size_t count,
                                         size_t width,
                                         float *out);

// Writes each row's probability of being genuine. A Fisher discriminant has none.
minutia_status minutia_classifier_probabilities(const minutia_classifier *classifier,
                                                const float *features,
                                                size_t count,
                                                size_t width,
                                                float *out);

// The classifier in the library's versioned, checksummed format.
minutia_status minutia_classifier_to_bytes(const minutia_classifier *classifier,
                                           uint8_t **out,
                                           size_t *out_count);

// Reads a stored classifier of any of the three kinds.
minutia_status minutia_classifier_from_bytes(const uint8_t *bytes,
                                             size_t length,
                                             minutia_classifier **out);

void minutia_classifier_free(minutia_classifier *classifier);

minutia_status minutia_train_options_init(minutia_train_options *options, size_t size);

// Trains a new verifier on this thread. The same prints and options give the same model.
minutia_status minutia_verifier_train(minutia_method method,
                                      const minutia_labelled_print *prints,
                                      size_t count,
                                      const minutia_train_options *options,
                                      minutia_verifier **out);

// A verifier of the default method, trained further on your prints at a low rate.
minutia_status minutia_verifier_fine_tune(const minutia_verifier *verifier,
                                          const minutia_labelled_print *prints,
                                          size_t count,
                                          const minutia_train_options *options,
                                          minutia_verifier **out);

minutia_status minutia_run_options_init(minutia_run_options *options, size_t size);

// Extracts every print and scores the pairs of `protocol`. A print that fails to extract is
// counted, and its pairs stay in as non-matches; a failure of the matcher ends the call.
minutia_status minutia_evaluate(const minutia_system *system,
                                const minutia_print *prints,
                                size_t count,
                                minutia_protocol protocol,
                                const minutia_run_options *options,
                                minutia_scores **out);

// Tests a system at `angles`, in degrees, or if there are none at 90, 180 and 270.
minutia_status minutia_rist_run(const minutia_system *system,
                                const minutia_print *prints,
                                size_t count,
                                const float *angles,
                                size_t angle_count,
                                const minutia_run_options *options,
                                minutia_rist **out);

// The results at each angle, corrected together with the tests of `others`, such as other sets'.
minutia_status minutia_rist_turns(const minutia_rist *rist,
                                  const minutia_rist *const *others,
                                  size_t other_count,
                                  minutia_turn **out,
                                  size_t *out_count);

// The results as a table.
minutia_status minutia_rist_to_text(const minutia_rist *rist, char **out);

void minutia_rist_free(minutia_rist *rist);

// Tests any detector, such as SIFT, by the number of features that it finds at each quarter turn.
minutia_status minutia_rist_on_counts(minutia_count_fn detector,
                                      void *context,
                                      const minutia_print *prints,
                                      size_t count,
                                      minutia_count_test **out,
                                      size_t *out_count);

// Reads any system's lines of `a b score` or `score a b`, with names `<finger>_<impression>`, and
// keeps the pairs of `protocol`.
minutia_status minutia_scores_open(const char *path,
                                   minutia_protocol protocol,
                                   minutia_scores **out);

// A line for each pair: both names and the score, parted by tabs.
minutia_status minutia_scores_to_text(const minutia_scores *scores, char **out);

void minutia_scores_free(minutia_scores *scores);

minutia_status minutia_scores_pairs(const minutia_scores *scores,
                                    minutia_scored_pair **out,
                                    size_t *out_count);

// The name of print `index`.
minutia_status minutia_scores_name(const minutia_scores *scores, size_t index, char **out);

// The name of failed print `index`, and in `out_reason`, which may be NULL, why it failed.
minutia_status minutia_scores_failure(const minutia_scores *scores,
                                      size_t index,
                                      char **out,
                                      char **out_reason);

// The error rates, with intervals from drawing the fingers again `resamples` times, such as 1,000.
minutia_status minutia_scores_summary(const minutia_scores *scores,
                                      size_t resamples,
                                      uint64_t seed,
                                      minutia_summary *out);

// The `count` genuine pairs of lowest score and the `count` impostor pairs of highest, a line each:
// both names, the score, `genuine` or `impostor`, and why a label is in doubt, parted by tabs.
minutia_status minutia_scores_worst_pairs(const minutia_scores *scores, size_t count, char **out);

// The ROC and DET curve: a point for each distinct score, ascending, and one above them all.
minutia_status minutia_scores_curve(const minutia_scores *scores,
                                    minutia_operating_point **out,
                                    size_t *out_count);

// The lowest threshold whose FMR is at most `fmr`. Too few impostor pairs for that rate are an error.
minutia_status minutia_scores_at_fmr(const minutia_scores *scores,
                                     double fmr,
                                     minutia_operating_point *out);

// Discounts one tone curve and one smooth geometric correction, and maps what they leave.
minutia_status minutia_audit_new(const minutia_image *raw,
                                 const minutia_image *processed,
                                 minutia_audit **out);

void minutia_audit_free(minutia_audit *audit);

minutia_status minutia_audit_summarise(const minutia_audit *audit, minutia_audit_summary *out);

// The adjustment map by region: black is as captured, and white is replaced.
minutia_status minutia_audit_map(const minutia_audit *audit, minutia_image **out);

// Each pixel's own change as a share of the print's contrast, row by row.
minutia_status minutia_audit_pixels(const minutia_audit *audit, float **out, size_t *out_count);

// The regions that were rewritten, largest first.
minutia_status minutia_audit_regions(const minutia_audit *audit,
                                     minutia_region **out,
                                     size_t *out_count);

// The minutiae that processing added, removed or altered, for the extractor of `system`, or for the
// built-in one if that is NULL.
minutia_status minutia_audit_changes(const minutia_audit *audit,
                                     const minutia_system *system,
                                     minutia_change **out,
                                     size_t *out_count);

// A PNG of both prints with those minutiae, and of the map.
minutia_status minutia_audit_picture(const minutia_audit *audit,
                                     const minutia_system *system,
                                     uint8_t **out,
                                     size_t *out_count);

// With no raw image: looks for each minutia of `print` in other impressions of its finger.
minutia_status minutia_confirm(const minutia_template *print,
                               const minutia_template *const *others,
                               size_t count,
                               minutia_confirmation **out,
                               size_t *out_count);

// An SVG plot of the scores of `count` named systems.
minutia_status minutia_plot_scores(minutia_plot kind,
                                   const char *const *names,
                                   const minutia_scores *const *systems,
                                   size_t count,
                                   char **out);

// An SVG plot of the mean genuine score of `count` named systems against the turn.
minutia_status minutia_plot_rist(const char *const *names,
                                 const minutia_rist *const *systems,
                                 size_t count,
                                 char **out);

// An SVG plot of one patch's orientation energy.
minutia_status minutia_plot_wedge(const minutia_wedge *wedge,
                                  const char *name,
                                  const float *patch,
                                  char **out);

// An SVG plot of one patch and its reconstruction, or of all the bases if `patch` is NULL.
minutia_status minutia_plot_gabor(const minutia_gabor *gabor, const float *patch, char **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LIBMINUTIA_MINUTIA_H */
