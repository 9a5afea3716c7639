/* A C99 program that uses <mote/watch.h>, and exits with the number of the first line that does not hold. */
#include <math.h>

#include <mote/watch.h>

#define EXPECT(condition) \
    if (!(condition)) return __LINE__
#define AT(member) offsetof(mote_watch_options, member)

/* The options as a later release might declare them. */
struct longer_options {
    mote_watch_options known;
    uint64_t added;
};

int main(void) {
    float points[100][3] = {{0}};
    const size_t shape[2] = {3, 100};
    const ptrdiff_t strides[2] = {4, 12};
    struct longer_options longer = {MOTE_WATCH_DEFAULTS, 0};
    mote_watch_options options = MOTE_WATCH_DEFAULTS;

    /* A program that is not compiled again relies on these numbers. */
    EXPECT(MOTE_OK == 0 && MOTE_FOUND == 1 && MOTE_NOT_WATCHED == 2);
    EXPECT(MOTE_THEN_CONTINUE == 0 && MOTE_THEN_FLUSH == 1 && MOTE_THEN_TRAP == 2 && MOTE_THEN_PAUSE == 3);
    EXPECT(AT(size) == 0 && AT(layout) == 8 && AT(shape) == 16 && AT(strides) == 24 && AT(stream) == 32);
    EXPECT(AT(condition) == 40 && AT(step) == 48 && AT(has_step) == 56 && AT(axis_count) == 60);
    EXPECT(AT(then) == 64 && AT(blocking) == 68 && AT(keep_all) == 72);

    EXPECT(mote_watch("points", points, 100, "x:f32,y:f32,z:f32", NULL) == MOTE_OK);
    EXPECT(mote_watch("no layout", points, 100, NULL, NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("wrong layout", points, 100, "x:real", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("no data", NULL, 100, "f32", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("too many", points, (size_t)-1, "f32", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch_array("no options", points, NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_flush() == MOTE_OK);

    options.layout = "f32";
    options.axis_count = 2;
    options.shape = shape;
    options.strides = strides;
    options.then = MOTE_THEN_FLUSH;
    longer.known = options;
    longer.known.size = sizeof longer;
    EXPECT(mote_watch_array("longer", points, &longer.known) == MOTE_OK);
    longer.added = 1;
    EXPECT(mote_watch_array("longer", points, &longer.known) == MOTE_NOT_WATCHED);

    longer.added = 0;
    longer.known.condition = "value < 0";
    longer.known.step = 7;
    longer.known.has_step = longer.known.blocking = longer.known.keep_all = 1;
    EXPECT(mote_watch_array("with options", points, &longer.known) == MOTE_OK);

    points[42][1] = NAN;
    EXPECT(mote_watch_array("transposed", points, &options) == MOTE_FOUND);
    EXPECT(mote_watch("points", points, 100, "x:f32,y:f32,z:f32", NULL) == MOTE_FOUND);
    EXPECT(mote_flush() == MOTE_FOUND);
    return 0;
}
