// The functions of <mote/watch.h>.
#include <cstring>

#include <mote/watch.h>
#include <mote/watch/process_watcher.hpp>

namespace mote::watching {
namespace {

/// Returns the caller's options as this release knows them. Members that its struct lacks are zero.
mote_watch_options known_part_of(const mote_watch_options* given, const char*& mistake) {
    // The struct of the first release ended with `reserved`, and none will ever be longer than a page.
    constexpr std::size_t least = offsetof(mote_watch_options, reserved) + sizeof(int);
    constexpr std::size_t most = 4096;
    mote_watch_options options{};
    if (given == nullptr || given->size < least || given->size > most) {
        mistake = "the options' size must be sizeof(mote_watch_options); start from MOTE_WATCH_DEFAULTS";
        return options;
    }
    std::memcpy(&options, given, std::min(given->size, sizeof options));
    const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
    if (options.reserved != 0 || bytes.find_first_not_of('\0', sizeof options) != std::string_view::npos)
        mistake = "an option is set that this release of libmote does not have";
    return options;
}

Call call_from(const void* data, const mote_watch_options* given) {
    Call call;
    const mote_watch_options options = known_part_of(given, call.mistake);
    if (call.mistake != nullptr) return call;
    if (options.layout == nullptr) call.mistake = "the layout is null; write it as \"x:f32,y:f32,z:f32\"";
    if (options.axis_count < 0 || options.axis_count > StridedArray::max_rank)
        call.mistake = "axis_count must be from 0 to 8";
    if (options.axis_count > 0 && options.shape == nullptr) call.mistake = "the shape is null";
    if (options.then < MOTE_THEN_CONTINUE || options.then > MOTE_THEN_PAUSE)
        call.mistake = "'then' is none of the MOTE_THEN constants";
    if (call.mistake != nullptr) return call;

    call.what.data = data;
    call.layout_text = options.layout;
    call.shape = {options.shape, static_cast<std::size_t>(options.axis_count)};
    call.strides = options.strides;
    if (options.stream != nullptr) call.stream = static_cast<CUstream_st*>(options.stream);
    if (options.has_step != 0) call.options.step = options.step;
    if (options.condition != nullptr) call.options.condition = options.condition;
    call.options.then = static_cast<Then>(options.then);
    call.options.blocking = options.blocking != 0;
    call.options.keep_all = options.keep_all != 0;
    return call;
}

}  // namespace
}  // namespace mote::watching

extern "C" int mote_watch_array(const char* name, const void* data, const mote_watch_options* options) try {
    using namespace mote::watching;
    const Watcher::Outcome outcome = take_in_process(name != nullptr ? name : "", call_from(data, options));
    if (outcome.report) return MOTE_FOUND;
    return outcome.is_watched ? MOTE_OK : MOTE_NOT_WATCHED;
} catch (const std::exception&) {
    return MOTE_NOT_WATCHED;
}

extern "C" int mote_watch(const char* name, const void* data, size_t count, const char* layout,
                          void* stream) {
    const mote_watch_options options{
        .size = sizeof options, .layout = layout, .shape = &count, .stream = stream, .axis_count = 1};
    return mote_watch_array(name, data, &options);
}

extern "C" int mote_flush() try {
    return mote::watching::flush_in_process().has_findings ? MOTE_FOUND : MOTE_OK;
} catch (const std::exception&) {
    return MOTE_NOT_WATCHED;
}
