#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include <mote/core/error.hpp>
#include <mote/io/file_listing.hpp>
#include <mote/io/npy_header.hpp>
#include <mote/io/numbered_names.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

/// Returns whether an .npy file ends before its header or its data does, as it would while being written. A
/// file that is wrong in any other way counts as complete, so that reading it reports the error.
bool is_half_written(const fs::path& path) try {
    InputFile file(path, {});
    const std::string_view head = file.peek(12);
    if (head.size() < 12) return true;
    if (!head.starts_with(npy_magic)) return false;
    std::size_t header_bytes = 0;
    std::memcpy(&header_bytes, &head[8], head[6] == 1 ? 2 : 4);
    if (file.size() < header_bytes + (head[6] == 1 ? 10 : 12)) return true;
    const NpyHeader header = read_npy_header(file);
    auto bytes = static_cast<double>(header.item.layout.stride);
    for (const std::size_t axis : header.shape) bytes *= static_cast<double>(axis);
    return bytes > static_cast<double>(file.remaining());
} catch (const Malformed&) {
    return false;
}

/// Whether a file may list others that hold its data.
bool may_list_others(const fs::path& path) {
    return std::string_view(" pvd pvtu pvtp pvts hdf5 h5 ").find(' ' + extension_of(path) + ' ') !=
           std::string_view::npos;
}

/// The files of one buffer, or of one kind of snapshot, keyed by the numbers in their names.
struct NumberedFiles {
    std::string name;
    std::map<std::uint64_t, fs::path> files;
    bool is_numbered = true;
};

}  // namespace

class FileListing::Builder {
public:
    Builder(FileListing& listing, ReadOptions options, const FileListing* earlier)
        : listing_(listing), options_(std::move(options)), earlier_(earlier) {}

    /// Opens a file, or takes it from the earlier listing if it has not changed.
    std::shared_ptr<const Trajectory> open(const fs::path& path) {
        Known& known = known_about(path);
        if (known.trajectory && known.trajectory->index().share == 1 && !known.trajectory->index().is_waiting)
            return known.trajectory;
        const Known* before = known_before(path);
        known.trajectory = before != nullptr && before->trajectory ? before->trajectory->continued(options_)
                                                                   : Trajectory::open(path, options_);
        return known.trajectory;
    }

    /// Adds the frames of files that follow one another. They get `fallback_steps`, unless they have steps of
    /// their own that rise. Without those either, they are counted.
    void add_frames(const std::vector<std::shared_ptr<const Trajectory>>& files, const std::string& name,
                    bool is_alone, const std::vector<std::uint64_t>& fallback_steps) {
        std::vector<std::optional<std::uint64_t>> own;
        for (const auto& file : files) {
            for (const Trajectory::Frame& frame : file->index().frames) own.push_back(frame.step);
        }
        if (own.size() > Trajectory::max_frames)
            throw Malformed(fmt::format("it has more than {} frames", Trajectory::max_frames));
        const bool rise = own.front() && std::ranges::adjacent_find(own, std::greater_equal()) == own.end();
        const bool has_fallback = fallback_steps.size() == own.size();
        if (!rise && !has_fallback &&
            std::ranges::any_of(own, [](const auto& step) { return step.value_or(0) > 0; }))
            listing_.remarks.emplace_back(
                "its step numbers do not rise from frame to frame, so the frames were numbered from 0");
        listing_.has_own_steps = listing_.has_own_steps || rise || has_fallback;

        std::size_t place = 0;
        for (const auto& file : files) {
            for (std::size_t frame = 0; frame < file->index().frames.size(); ++frame, ++place) {
                const std::uint64_t counted = has_fallback ? fallback_steps[place] : place;
                add_frame(file, frame, rise ? own[place].value_or(0) : counted, name, is_alone);
            }
            add_remarks_of(*file);
        }
    }

    void add_files(std::vector<fs::path> paths) {
        options_.index_bytes = ReadOptions().index_bytes;
        options_.progress = {};
        std::ranges::sort(paths);
        leave_out_parts(paths);
        std::erase_if(paths,
                      [&](const fs::path& path) { return extension_of(path) == "npy" && !is_whole(path); });
        std::vector<NumberedFiles> groups = grouped(paths);
        // A file without a number holds from the first step on. Among .npy files, it is step 0.
        std::ranges::stable_partition(groups, &NumberedFiles::is_numbered);
        for (NumberedFiles& group : groups) {
            if (const fs::path only = group.files.begin()->second;
                !group.is_numbered && extension_of(only) != "npy" && !listing_.items.empty())
                group.files = {{std::ranges::min(listing_.items, {}, &Item::step).step, only}};
            add_group(group, groups.size() == 1);
        }
    }

private:
    void add_remarks_of(const Trajectory& file) {
        for (const std::string& remark : file.index().remarks) {
            if (listing_.remarks.size() < 20)
                listing_.remarks.push_back(
                    listing_.single_file_
                        ? remark
                        : fmt::format("{}: {}", excerpt(file.path().filename().string()), remark));
        }
    }

    [[nodiscard]] const Known* known_before(const fs::path& path) const {
        if (earlier_ == nullptr) return nullptr;
        const auto found = earlier_->known_.find(path);
        return found == earlier_->known_.end() ? nullptr : &found->second;
    }

    Known& known_about(const fs::path& path) {
        const auto [place, is_new] = listing_.known_.try_emplace(path);
        if (!is_new) return place->second;
        const Known* before = known_before(path);
        const std::string stamp = stamp_of(path);
        return place->second = before != nullptr && before->stamp == stamp ? *before : Known{stamp};
    }

    /// Returns null if the file cannot be opened. That is reported when one of its steps is read.
    std::shared_ptr<const Trajectory> try_to_open(const fs::path& path) try {
        return open(path);
    } catch (const InputError&) {
        return nullptr;
    }

    /// Whether a file is complete. An .npy header shows that, and any other file has to be read.
    bool is_whole(const fs::path& path) {
        Known& known = known_about(path);
        if (!known.fault && extension_of(path) == "npy")
            known.fault = is_half_written(path) ? "it ends early" : "";
        try {
            if (!known.fault) {
                const auto file = open(path);
                const std::vector<std::size_t>& buffers = file->index().frames.front().buffers;
                if (!file->index().may_grow)
                    std::ignore = file->read(0, buffers.empty() ? 0 : buffers.front(), {});
            }
        } catch (const InputError& error) {
            known.fault = error.cause();
        }
        if (!known.fault) known.fault = "";
        if (known.fault->empty()) return true;
        listing_.half_written.push_back(path.filename());
        listing_.remarks.push_back(fmt::format("{} is half written, and was left out: {}",
                                               excerpt(path.filename().string()), *known.fault));
        if (may_list_others(path)) known.fault.reset();  // it may be one of the others that is unfinished
        return false;
    }

    /// A text table that is cut within its last line still parses, so only the other files show that it is.
    void note_missing_line_end(const fs::path& path, const fs::path& first) try {
        const auto ends_in_line_end = [](const fs::path& each) {
            InputFile file(each, {});
            file.go_to(std::max<std::size_t>(file.size(), 1) - 1);
            return file.peek(1).find_first_of("\r\n") == 0;
        };
        if (known_about(path).fault || path.extension() == ".gz") return;
        if (const auto file = try_to_open(path);
            file && file->index().format == "text" && !ends_in_line_end(path) && ends_in_line_end(first))
            known_about(path).fault = "its last line has no line end, as those of the other files have";
    } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch): reading it reports that it has gone
    }

    void leave_out_parts(std::vector<fs::path>& paths) {
        std::set<fs::path> parts;
        for (const fs::path& path : paths) {
            if (const auto file = may_list_others(path) ? try_to_open(path) : nullptr)
                parts.insert(file->index().other_files.begin(), file->index().other_files.end());
        }
        std::erase_if(paths, [&](const fs::path& path) { return parts.contains(path.lexically_normal()); });
        // A collection also stands for the files of its series that it does not list yet.
        std::set<std::string> patterns;
        const auto pattern_of = [](const fs::path& path) {
            std::string name = path.lexically_normal();
            std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
            return name;
        };
        for (const fs::path& part : parts) {
            if (extension_of(part).find("vt") != std::string::npos) patterns.insert(pattern_of(part));
        }
        std::erase_if(paths, [&](const fs::path& path) { return patterns.contains(pattern_of(path)); });
    }

    std::vector<NumberedFiles> grouped(const std::vector<fs::path>& paths) {
        std::map<std::string, std::vector<fs::path>> by_extension;
        for (const fs::path& path : paths) by_extension[extension_of(path)].push_back(path);
        std::map<std::string, NumberedFiles> groups;
        for (const auto& [extension, files] : by_extension) {
            std::vector<std::string> stems;
            for (const fs::path& path : files) {
                const auto& opened = known_about(path).trajectory;  // the 0 of "snap_012.0.hdf5" is no step
                const bool is_first_part =
                    opened && opened->index().format == "gadget" && !opened->index().other_files.empty();
                stems.push_back(is_first_part ? stem_of(path).substr(0, stem_of(path).size() - 2)
                                              : stem_of(path));
            }
            const std::vector<NumberedName> names = extension == "pvd"
                                                        ? std::vector<NumberedName>(files.size())
                                                        : read_numbered_names(stems, extension);
            for (std::size_t i = 0; i < files.size(); ++i) {
                std::string name = extension == "pvd" ? stems[i] : names[i].buffer;
                if (groups.contains(name) && extension_of(groups[name].files.begin()->second) != extension)
                    name += '.' + extension;
                NumberedFiles& group = groups[name];
                group.name = name;
                group.is_numbered =
                    extension == "pvd" || stems[i].find_first_of("0123456789") != std::string::npos;
                if (const auto [other, is_new] = group.files.try_emplace(names[i].step, files[i]); !is_new)
                    throw Malformed(fmt::format(
                        "'{}' and '{}' are both step {} of '{}'", excerpt(other->second.filename().string()),
                        excerpt(files[i].filename().string()), names[i].step, excerpt(name)));
            }
        }
        std::vector<NumberedFiles> list;
        list.reserve(groups.size());
        for (auto& entry : groups) list.push_back(std::move(entry.second));
        return list;
    }

    /// Whether a file is one table, at the step that its name gives. If the first and the last of a series
    /// are, the rest need not be opened yet.
    bool is_as_named(std::uint64_t step, const fs::path& path) {
        const auto file = try_to_open(path);
        if (!file) return true;
        const Trajectory::Index& index = file->index();
        if (listing_.format.empty()) listing_.format = index.format;
        return index.frames.size() == 1 && index.buffers.front().name.empty() &&
               index.frames.front().step.value_or(step) == step;
    }

    void add_group(NumberedFiles& group, bool is_alone) {
        auto& files = group.files;
        if (files.size() > 1) note_missing_line_end(files.rbegin()->second, files.begin()->second);
        if (files.size() > 1 && !is_whole(files.rbegin()->second)) files.erase(files.rbegin()->first);
        if (is_as_named(files.begin()->first, files.begin()->second) &&
            is_as_named(files.rbegin()->first, files.rbegin()->second)) {
            listing_.has_own_steps = true;
            for (const auto& [step, path] : files)
                listing_.items.push_back({step, {{group.name, path}, known_about(path).stamp}});
            return;
        }
        std::vector<std::shared_ptr<const Trajectory>> opened;
        std::vector<std::uint64_t> steps;
        for (const auto& [step, path] : files) {
            opened.push_back(open(path));
            steps.push_back(step);
        }
        add_frames(opened, group.name, is_alone, steps);
    }

    void add_frame(const std::shared_ptr<const Trajectory>& file, std::size_t frame, std::uint64_t step,
                   const std::string& name, bool is_alone) {
        const Trajectory::Index& index = file->index();
        const Trajectory::Frame& own = index.frames[frame];
        for (std::size_t buffer = 0; buffer < index.buffers.size(); ++buffer) {
            if (!own.buffers.empty() && std::ranges::count(own.buffers, buffer) == 0) continue;
            if (listing_.items.size() == 4 * Trajectory::max_frames)
                throw Malformed("its buffers have more than 4000000 frames together");
            const auto& [own_name, is_constant] = index.buffers[buffer];
            const std::string full_name = is_alone ? own_name : fmt::format("{}/{}", name, own_name);
            listing_.items.push_back(
                {step,
                 {.file = {own_name.empty() || own_name == name ? name : full_name, file->path()},
                  .stamp =
                      fmt::format("{}/{}/{}/{}", index.version, buffer, is_constant ? 0 : frame, own.end),
                  .trajectory = file,
                  .frame = frame,
                  .buffer = buffer}});
        }
    }

    FileListing& listing_;
    ReadOptions options_;
    const FileListing* earlier_;
};

FileListing FileListing::of_file(const fs::path& path, const ReadOptions& options,
                                 const FileListing* earlier) {
    FileListing listing;
    Builder builder(listing, options, earlier);
    listing.single_file_ = builder.open(path);
    listing.format = listing.single_file_->index().format;
    builder.add_frames({listing.single_file_}, stem_of(path), true, {});
    return listing;
}

FileListing FileListing::of_files(std::vector<fs::path> paths, const ReadOptions& options,
                                  const FileListing* earlier) {
    FileListing listing;
    Builder(listing, options, earlier).add_files(std::move(paths));
    return listing;
}

bool FileListing::is_current() const {
    return single_file_ && single_file_->index().share == 1 && !single_file_->index().is_waiting &&
           known_.begin()->second.stamp == stamp_of(single_file_->path());
}

}  // namespace mote
