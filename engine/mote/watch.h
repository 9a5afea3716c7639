/* Records a buffer of your own program, and catches the step at which it goes bad. This header is valid as
 * C99 and as C++11, and needs no CUDA header. Link with `pkg-config --cflags --libs mote-watch`.
 *
 *     mote_watch("positions", pointer, count, "x:f32,y:f32,z:f32", stream);
 *     mote_watch("positions", float4_pointer, count);   // C++ deduces the layout
 *
 * The first call prints the `mote view` command that opens the recording. See docs/watching.md for details.
 */
#ifndef MOTE_WATCH_H
#define MOTE_WATCH_H

/* NOLINTBEGIN: the checks for C++ do not suit C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return. */
enum {
    MOTE_OK = 0,
    MOTE_FOUND = 1,      /* a condition has held; its steps are saved, and its message is printed */
    MOTE_NOT_WATCHED = 2 /* an argument was wrong or CUDA failed; the reason was printed once */
};

/* What happens after a finding. */
enum {
    MOTE_THEN_CONTINUE = 0,
    MOTE_THEN_FLUSH = 1, /* all is written before the call returns, so that the program may stop there */
    MOTE_THEN_TRAP = 2,  /* all is written, and the process gets SIGTRAP, at which a debugger stops */
    MOTE_THEN_PAUSE = 3  /* the program finishes its step, and waits until a viewer lets it go on */
};

/* Checks and records `count` elements at `data`, which may be device, managed, pinned or host memory.
 * `layout` lists the fields of one element, as the option --layout does. The data is read in the order of
 * `stream`, which is a cudaStream_t or NULL, and the call does not wait for that. A finding on the GPU is
 * therefore returned by a later call under the same name. */
int mote_watch(const char* name, const void* data, size_t count, const char* layout, void* stream);

/* Later releases only add members at the end, and zero is the default of each. */
typedef struct mote_watch_options {
    size_t size; /* sizeof(mote_watch_options) */
    const char* layout;
    const size_t* shape;      /* the length of each axis, the slowest first */
    const ptrdiff_t* strides; /* the bytes between neighbours on each axis, or NULL if they are packed */
    void* stream;
    const char* condition; /* a filter, or "" for none; NULL finds NaN and infinity */
    uint64_t step;         /* the step's number, if `has_step` is set; otherwise the calls are counted */
    int has_step;
    int axis_count; /* the length of `shape` and `strides`, up to 8; with 0 there is one element */
    int then;       /* one of the MOTE_THEN constants */
    int blocking;   /* waits for the check, so that the call at fault is the one that reports */
    int keep_all;   /* waits for a slow disk, instead of dropping snapshots */
    int reserved;   /* must be 0 */
} mote_watch_options;

#define MOTE_WATCH_DEFAULTS {sizeof(mote_watch_options), NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0}

/* Does what mote_watch does, for an array of any shape and strides, and with options. */
int mote_watch_array(const char* name, const void* data, const mote_watch_options* options);

/* Waits until every call so far has been checked and written, as a normal exit does too. It returns
 * MOTE_FOUND if there has been any finding since the program began. Call it before cudaDeviceReset, which
 * can crash the program while the library's thread is still reading the GPU. */
int mote_flush(void);

#ifdef __cplusplus
}

#include <mote/watch/deduced_layout.hpp>

/* Does what mote_watch does, with the layout of T. That is deduced for numbers, 16-bit floats, complex
 * numbers, vectors such as float4, and arrays of those. For a struct, use MOTE_WATCH_LAYOUT. */
template <class T>
int mote_watch(const char* name, const T* data, size_t count, void* stream = nullptr) {
    return mote_watch(name, data, count, mote_watch_layout<T>(), stream);
}
#endif
/* NOLINTEND */

#endif
