/* A C99 program that uses <mote/watch.h>, and exits with the number of the first line that does not hold. */
#include <math.h>

#include <mote/watch.h>

#define EXPECT(condition) \
    if (!(condition)) return __LINE__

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

    EXPECT(mote_watch("points", points, 100, "x:f32,y:f32,z:f32", NULL) == MOTE_OK);
    EXPECT(mote_watch("no layout", points, 100, NULL, NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("wrong layout", points, 100, "x:real", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("no data", NULL, 100, "f32", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch("too many", points, (size_t)-1, "f32", NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_watch_array("no options", points, NULL) == MOTE_NOT_WATCHED);
    EXPECT(mote_flush() == MOTE_OK);

    options.layout = "f32";
    options.rank = 2;
    options.shape = shape;
    options.strides = strides;
    options.then = MOTE_THEN_FLUSH;
    longer.known = options;
    longer.known.size = sizeof longer;
    EXPECT(mote_watch_array("longer", points, &longer.known) == MOTE_OK);
    longer.added = 1;
    EXPECT(mote_watch_array("longer", points, &longer.known) == MOTE_NOT_WATCHED);

    points[42][1] = NAN;
    EXPECT(mote_watch_array("transposed", points, &options) == MOTE_FOUND);
    EXPECT(mote_watch("points", points, 100, "x:f32,y:f32,z:f32", NULL) == MOTE_FOUND);
    EXPECT(mote_flush() == MOTE_FOUND);
    return 0;
}
