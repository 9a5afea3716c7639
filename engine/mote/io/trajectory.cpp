#include <fmt/core.h>

#include <algorithm>

#include <mote/core/error.hpp>
#include <mote/io/formats/formats.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

/// Calls `work`, and turns a Malformed into an InputError that names the file.
template <class Work>
auto naming_the_file(const std::filesystem::path& path, const Work& work) {
    try {
        return work();
    } catch (const Malformed& fault) {
        throw InputError(fmt::format("read '{}'", path.string()), fault.what());
    }
}

}  // namespace

Trajectory::Trajectory(DataFile file, std::string format)
    : file_(std::move(file)), index_{.format = std::move(format), .version = stamp_of(file_.path())} {}

std::shared_ptr<const Trajectory> Trajectory::open(const std::filesystem::path& path,
                                                   const ReadOptions& options) {
    return naming_the_file(path, [&] {
        const DataFile file(path, options.layout.has_value());
        const Format& format = format_of(file, options);
        const std::shared_ptr<Trajectory> opened = format.open(file, options);
        Index& index = opened->index_;
        if (index.frames.empty()) throw Malformed("it has no frames");
        if (options.time_axis && !index.is_of_arrays)
            index.remarks.emplace_back("--time-axis is for arrays, and was not used");
        if (options.is_transposed && !index.is_of_arrays && index.format != "text")
            index.remarks.emplace_back("--transpose is for arrays and text tables, and was not used");
        return opened;
    });
}

Table Trajectory::read(std::size_t frame, std::size_t buffer, const ReadOptions& options) const {
    return naming_the_file(path(), [&] {
        Table table = read_frame(frame, buffer, options);
        table.name = path().string();
        if (index_.frames[frame].time) table.time = index_.frames[frame].time;
        assign_roles(table, options.position);
        return table;
    });
}

std::shared_ptr<const Trajectory> Trajectory::continued(const ReadOptions& options) const {
    const auto longer = naming_the_file(path(), [&] { return grown(options); });
    return longer ? longer : open(path(), options);
}

Trajectory::Frame& Trajectory::add_frame(Frame frame) {
    if (index_.frames.size() == max_frames)
        throw Malformed(fmt::format("it has more than {} frames", max_frames));
    return index_.frames.emplace_back(std::move(frame));
}

std::size_t Trajectory::buffer_called(const std::string& name) {
    std::vector<Buffer>& buffers = index_.buffers;
    if (buffers.front().name.empty()) buffers.front().name = name;
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    if (found != buffers.end()) return static_cast<std::size_t>(found - buffers.begin());
    if (buffers.size() == max_buffers)
        throw Malformed(fmt::format("it has more than {} buffers", max_buffers));
    buffers.push_back({name});
    return buffers.size() - 1;
}

}  // namespace mote
