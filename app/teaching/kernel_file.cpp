#include "teaching/kernel_file.hpp"

#include <fmt/ranges.h>

#include <mote/io/embedded.hpp>
#include <mote/io/output_file.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

constexpr const char* idle_source =
    R"(__global__ void step(const float4* before, float4* after, size_t count, float) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) after[i] = before[i];
})";

void write_starter(const std::filesystem::path& path) {
    std::vector<std::string> names;
    for (const auto& [name, bytes] : embedded_files()) {
        if (!name.starts_with("assets/kernels/")) continue;
        if (names.emplace_back(std::filesystem::path(name).filename()) != path.filename()) continue;
        OutputFile file(path);
        file.write(bytes);
        file.commit();
        print_message("mote: wrote the starter kernel {}; edit it while it runs.\n", path.string());
        return;
    }
    throw InputError(
        fmt::format("read '{}'", path.string()),
        fmt::format("there is no such file. Name one of {} to get a starter", fmt::join(names, ", ")));
}

std::string words_of(const Error& error) {
    return error.cause().starts_with('\n') ? error.cause().substr(1) : error.summary();
}

}  // namespace

KernelFile::KernelFile(std::filesystem::path path) : path_(std::move(path)) {
    if (std::error_code unknown; !std::filesystem::exists(std::filesystem::symlink_status(path_, unknown)))
        write_starter(path_);
    source_ = live::read_source(path_);
}

std::shared_ptr<const live::Kernel> KernelFile::load(const Machine& machine, bool forgiving) {
    if (!machine.device) {
        const Problem problem = machine.cuda_problem.value_or(Problem{"there is none", ""});
        throw Error("run a live kernel",
                    fmt::format("it needs an NVIDIA GPU, and {}. {}", problem.cause, problem.remedy));
    }
    compute_capability_ = machine.device->compute_capability;
    try {
        return std::make_shared<live::Kernel>(live::compile(path_, source_, compute_capability_));
    } catch (const live::CompileError& error) {
        if (!forgiving) throw;
        errors_ = words_of(error);
        return std::make_shared<live::Kernel>(live::compile(path_, idle_source, compute_capability_));
    }
}

bool KernelFile::poll(Viewer& viewer) {
    if (compiling_.valid()) {
        if (compiling_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        return adopt([&] { return compiling_.get(); }, viewer);
    }
    if (since_check_.milliseconds() < 100) return false;
    since_check_ = {};
    try {
        // Detect a change by comparing the text, since editors replace files and timestamps are coarse.
        // Ignore an empty file, since some editors empty it before they write it.
        std::string source = live::read_source(path_);
        if (source == source_ || source.empty()) return false;
        source_ = std::move(source);
        compiling_ = std::async(std::launch::async, live::compile, path_, source_, compute_capability_);
    } catch (const InputError& error) {
        errors_ = error.summary();
        source_.clear();
    }
    return false;
}

void KernelFile::catch_up(Viewer& viewer) {
    if (std::string source = live::read_source(path_); source != source_)
        offer(source_ = std::move(source), viewer);
}

void KernelFile::offer(const std::string& source, Viewer& viewer) {
    since_check_ = {};
    adopt([&] { return live::compile(path_, source, compute_capability_); }, viewer);
}

bool KernelFile::adopt(const std::function<live::Binary()>& compiled, Viewer& viewer) {
    try {
        viewer.set_kernel(std::make_shared<live::Kernel>(compiled()));
    } catch (const Error& error) {
        if (error.sticky()) throw;
        errors_ = words_of(error);
        return false;
    }
    errors_.clear();
    reload_milliseconds_ = since_check_.milliseconds();
    return true;
}

}  // namespace mote::app
