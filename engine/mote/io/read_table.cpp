#include <mote/io/read_table.hpp>

namespace mote {

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
    const std::shared_ptr<const Trajectory> file = Trajectory::open(path, options);
    const Trajectory::Index& index = file->index();
    const std::vector<std::size_t>& buffers = index.frames.front().buffers;
    Table table = file->read(0, buffers.empty() ? 0 : buffers.front(), options);
    table.remarks.insert(table.remarks.end(), index.remarks.begin(), index.remarks.end());
    if (index.frames.size() > 1)
        table.remarks.push_back("only the first of its " + std::to_string(index.frames.size()) +
                                " frames was read");
    return table;
}

}  // namespace mote
