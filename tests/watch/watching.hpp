#pragma once

// The fixtures that run a Watcher inside the test process.

#include <mote/watch/watcher.hpp>

#include "support/files.hpp"
#include "support/machine.hpp"
#include "watch/recorded.hpp"

namespace mote::test {

using watching::Report;

class Watching : public MachineTest {
protected:
    void start(watching::Settings settings = {}) {
        settings.folder = folder();
        watcher_ = std::make_unique<watching::Watcher>(
            settings, [this](const std::string& words) { said += words + '\n'; });
    }

    /// Makes a blocking watch call, so that the test may change the data at once.
    template <class Source>
    std::optional<Report> take(const std::string& name, const Source& source, WatchOptions options = {}) {
        if (!watcher_) start();
        options.blocking = true;
        return watcher_->take(name, detail::watched(source), {}, options);
    }

    watching::Watcher& watcher() {
        if (!watcher_) start();
        return *watcher_;
    }

    Series finish() {
        watcher_->flush();
        return Series::scan(folder());
    }
    [[nodiscard]] std::filesystem::path folder() const { return scratch / "recording"; }

    Scratch scratch;
    std::string said;

private:
    std::unique_ptr<watching::Watcher> watcher_;
};

class WatchingIn : public Watching, public ::testing::WithParamInterface<Memory (*)()> {
protected:
    void SetUp() override { static_cast<void>(can_use(memory())); }
    static Memory memory() { return GetParam()(); }

    template <class T>
    std::optional<Report> take_copy(const std::string& name, const std::vector<T>& elements,
                                    const WatchOptions& options = {}) {
        return take(name, Buffer<T>(elements, memory()), options);
    }
};

}  // namespace mote::test
