// The functions that the Python package calls through ctypes. python/mote/_library.py declares them again,
// and the two always come from one build, so none of this is promised to other programs.
#include <mote/watch/process_watcher.hpp>
#include <mote/watch/publisher.hpp>

#include "common/json.hpp"

namespace mote::app {

/// An array as Python describes it. If the last axis is the fields of an element, `shape` leaves it out.
struct PythonArray {
    const char* name;
    const void* data;
    const char* layout;
    const std::size_t* shape;
    const std::ptrdiff_t* strides;
    CUstream_st* stream;
    std::ptrdiff_t field_stride;
    int rank;
    bool has_field_stride;
    bool is_on_host;
    bool must_be_awaited;
};

namespace {

/// What a function returns. With the last three, `mote_python_text` gives the message.
enum Result : std::uint8_t {
    done,
    has_findings,
    is_paused,
    must_be_repeated,
    wrong_value,
    no_memory,
    failed
};

thread_local std::string last_text;

/// Runs `work`, and turns its exceptions into results, since none may reach Python.
template <class Work>
int guarded(const Work& work) noexcept {
    try {
        return work();
    } catch (const Error& error) {
        last_text = error.summary();
        if (dynamic_cast<const InputError*>(&error) != nullptr) return wrong_value;
        return dynamic_cast<const AllocationError*>(&error) != nullptr ? no_memory : failed;
    } catch (const std::exception& error) {
        last_text = error.what();
        return failed;
    }
}

watching::Call call_for(const PythonArray& array) {
    watching::Call call;
    call.what.data = array.data;
    call.layout_text = array.layout;
    call.shape = {array.shape, static_cast<std::size_t>(array.rank)};
    call.strides = array.strides;
    if (array.stream != nullptr) call.stream = array.stream;
    if (array.has_field_stride) call.field_stride = array.field_stride;
    call.is_on_host = array.is_on_host;
    call.options.blocking = array.must_be_awaited;
    return call;
}

/// Says what Python has to attend to, after it has waited at most that long for a pause to end.
Result state_of_watcher(std::chrono::milliseconds most) {
    watching::Watcher* const watcher = watching::watcher_of_process();
    if (watcher == nullptr) return done;
    if (watcher->findings().has_details) return has_findings;
    return watcher->is_paused_after(most) ? is_paused : done;
}

}  // namespace

extern "C" {

const char* mote_python_text() {
    return last_text.c_str();
}

/// Checks and records an array. A negative step means that the calls are counted.
int mote_python_watch(const PythonArray* array, std::int64_t step, const char* condition, int then,
                      bool keep_all) {
    return guarded([&] {
        watching::Call call = call_for(*array);
        if (step >= 0) call.options.step = static_cast<std::uint64_t>(step);
        if (condition != nullptr) call.options.condition = condition;
        call.options.then = static_cast<Then>(then);
        call.options.keep_all = keep_all;
        watching::leave_pauses_to_the_caller();
        const watching::Watcher::Outcome outcome = watching::take_in_process(array->name, call);
        if (outcome.must_be_repeated) return must_be_repeated;
        if (outcome.is_watched) return state_of_watcher({});
        last_text = outcome.failure;
        return failed;
    });
}

/// Tests a layout and a condition, which may be null. The watcher itself would only print what is wrong.
int mote_python_validate(const PythonArray* array, const char* condition) {
    return guarded([&] {
        const Layout layout = call_for(*array).layout();
        if (condition != nullptr) std::ignore = watching::Condition(array->name, layout, condition);
        return done;
    });
}

int mote_python_flush() {
    return guarded([] {
        watching::flush_in_process();
        return state_of_watcher({});
    });
}

int mote_python_wait_in_pause(int most_ms) {
    return guarded([&] { return state_of_watcher(std::chrono::milliseconds(most_ms)); });
}

/// Makes the text a JSON list of the findings that Python has not yet had.
int mote_python_take_findings() {
    return guarded([] {
        Json all = Json::array();
        if (watching::Watcher* const watcher = watching::watcher_of_process()) {
            for (const auto& [finding, label, sentence, then] : watcher->findings().take_details())
                all.push_back({{"name", finding.buffer},
                               {"step", finding.step},
                               {"index", finding.index},
                               {"count", finding.count},
                               {"shape", label.shape},
                               {"message", sentence},
                               {"order", label.order},
                               {"raises", then == Then::throw_error}});
        }
        last_text = json_text(all);
        return done;
    });
}

/// Makes the text the path of the recording, or empty if there is none.
int mote_python_find_recording() {
    return guarded([] {
        const watching::Watcher* const watcher = watching::watcher_of_process();
        last_text = watcher != nullptr ? watcher->folder().string() : "";
        return done;
    });
}

/// Starts a Publisher, which takes over the socket.
int mote_python_start_publisher(int socket, watching::Publisher** publisher) {
    return guarded([&] {
        *publisher = new watching::Publisher(watching::Descriptor(socket));
        return done;
    });
}

/// Publishes arrays. `sets` is null, or a JSON object with each set's fields and words. `number`
/// gets the number of the update.
int mote_python_publish(watching::Publisher* publisher, const PythonArray* arrays, std::size_t count,
                        const char* sets, std::uint64_t* number) {
    return guarded([&] {
        std::vector<watching::Publisher::NamedArray> named;
        named.reserve(count);
        for (const PythonArray& array : std::span(arrays, count))
            named.push_back({array.name, call_for(array)});
        std::optional<watching::message::Sets> described;
        if (sets != nullptr) {
            described.emplace();
            const Json all = Json::parse(sets);
            for (const auto& set : all.items())
                described->sets.push_back({set.key(), set.value()["fields"], set.value()["words"]});
        }
        *number = publisher->update(named, std::move(described));
        return done;
    });
}

void mote_python_stop_publisher(watching::Publisher* publisher) {
    delete publisher;
}

/// Marks the present end of a stream's queue, for `mote_python_wait_for_mark`.
int mote_python_mark_stream(const void* data, CUstream_st* stream, std::function<void()>** mark) {
    return guarded([&] {
        *mark = new std::function(
            watching::mark_stream(data, stream != nullptr ? StreamRef(stream) : StreamRef()));
        return done;
    });
}

/// Waits until the stream has reached a mark, and frees that.
int mote_python_wait_for_mark(std::function<void()>* mark) {
    return guarded([owned = std::unique_ptr<std::function<void()>>(mark)] {
        (*owned)();
        return done;
    });
}
}

}  // namespace mote::app
