#include <fmt/core.h>

#include <algorithm>

#include <mote/io/formats/declared_rows.hpp>
#include <mote/io/formats/text_trajectory.hpp>

namespace mote {
namespace {

/// How a row ends: its number of cells, and the digits of the last one.
struct RowEnding {
    explicit RowEnding(std::string_view line) {
        text::Cells all;
        text::split_loosely(line, all);
        const std::string_view last = all.empty() ? "" : all.back();
        cells = all.size();
        digits = static_cast<std::size_t>(
            std::ranges::count_if(last, [](char letter) { return letter >= '0' && letter <= '9'; }));
        after_point = last.size() - std::min(last.find('.'), last.size());
    }

    std::size_t cells, digits, after_point;
};

/// Judges whether a last row that has no line end was cut off, by comparing it with the rows above it. An
/// editor may drop the last line end, but a job that is stopped may also drop the end of a number.
bool seems_cut(const RowEnding& last, std::vector<RowEnding> above) {
    if (above.empty()) return false;
    if (last.cells < above.back().cells) return true;
    const std::size_t decimals = above.front().after_point;
    if (std::ranges::all_of(above, [&](const RowEnding& row) { return row.after_point == decimals; }))
        return last.after_point < decimals;
    std::ranges::sort(above, {}, &RowEnding::digits);
    return last.digits < above[above.size() / 4].digits;
}

class TextTrajectory final : public Trajectory {
public:
    TextTrajectory(const DataFile& file, const TextFrameFormat& format, const ReadOptions& options)
        : Trajectory(file, format.name), format_(format) {
        index_.may_grow = true;
        index_more(options);
    }

    /// Continues the index of `earlier`.
    TextTrajectory(const TextTrajectory& earlier, const ReadOptions& options)
        : Trajectory(earlier.file_, earlier.format_.name),
          format_(earlier.format_),
          starts_(earlier.starts_) {
        index_ = earlier.index_;
        index_.remarks.clear();
        if (earlier.is_last_frame_open_) {
            index_.frames.pop_back();
            starts_.pop_back();
        }
        index_more(options);
    }

private:
    void index_more(const ReadOptions& options) {
        InputFile input = file_.open(options.progress);
        input.go_to(starts_.back());
        const std::size_t begun_at = input.offset();
        index_.share = 1;
        try {
            while (add_next_frame(input)) {
                if (input.offset() - begun_at < options.index_bytes || input.is_at_end()) continue;
                index_.share = std::min(input.source()->share_up_to(input.offset()), 0.999);
                break;
            }
        } catch (const CutShort& fault) {
            if (index_.frames.empty()) throw;
            index_.remarks.push_back(
                fmt::format("its last frame is cut short, and was left out: {}", fault.what()));
        }
        fingerprint_ = fingerprint();
    }

    bool add_next_frame(InputFile& input) {
        std::optional<FrameHeading> heading;
        try {
            heading = format_.read_heading(input);
        } catch (const Malformed& fault) {
            if (input.line_was_ended()) throw;
            throw CutShort(fault.what());  // half a line may well be malformed
        }
        if (!heading) return false;
        pass_rows(input, *heading);
        add_frame({.step = heading->step, .time = heading->time, .end = input.offset()});
        starts_.push_back(input.place());
        is_last_frame_open_ = !input.line_was_ended();
        return true;
    }

    void pass_rows(InputFile& input, const FrameHeading& heading) {
        const InputFile::Place first_row = input.place();
        const auto shortfall = [&](std::size_t rows) {
            return fmt::format("line {} gives a count of {}, and {} rows follow it", heading.count_line,
                               heading.rows, rows);
        };
        for (std::size_t row = 0; row < heading.rows; ++row) {
            const std::optional<std::string_view> line = next_filled_line(input);
            if (!line) throw CutShort(shortfall(row));
            if (line->front() == 'I' && line->starts_with("ITEM:")) throw Malformed(shortfall(row));
        }
        if (input.line_was_ended() || heading.rows == 0) return;

        constexpr std::size_t rows_to_compare = 64;
        input.go_to(first_row);
        std::vector<RowEnding> endings;
        for (std::size_t row = 0; row < heading.rows; ++row) {
            const std::string_view line = next_filled_line(input).value_or("");
            if (row + rows_to_compare >= heading.rows) endings.emplace_back(line);
        }
        const RowEnding last = endings.back();
        endings.pop_back();
        if (!seems_cut(last, endings)) return;
        const std::string doubt =
            fmt::format("line {} has no line end, and is shorter than those above it", input.line_number());
        // People type XYZ files, but only a program writes a dump.
        if (!index_.frames.empty() || index_.format != "xyz") throw CutShort(doubt);
        index_.remarks.push_back(doubt + ", so its last number may be cut short");
    }

    /// Hashes some bytes at each end of what has been indexed. If they change, the file was written anew.
    [[nodiscard]] std::size_t fingerprint() const {
        const std::size_t end = starts_.back().offset;
        const std::size_t length = std::min<std::size_t>(end, 1 << 14);
        InputFile input = file_.open();
        std::string bytes(2 * length, ' ');
        input.read(bytes.data(), length, "its first frame");
        input.go_to(end - length);
        input.read(bytes.data() + length, length, "its last frame");
        return std::hash<std::string>()(bytes);
    }

    [[nodiscard]] std::shared_ptr<const Trajectory> grown(const ReadOptions& options) const override {
        // A file that has changed without growing was edited, perhaps in its middle.
        const bool is_unchanged = stamp_of(path()) == stamp_;
        try {
            if (!is_unchanged && (FileBytes(path()).size() <= size_ || fingerprint() != fingerprint_))
                return nullptr;
        } catch (const Malformed&) {
            return nullptr;
        }
        return std::make_shared<TextTrajectory>(*this, options);
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        const std::size_t start = starts_[frame].offset;
        const auto length = static_cast<double>(starts_[frame + 1].offset - start);
        const InputFile* reading = nullptr;
        const auto share_of_frame = [&](double /*share_of_file*/) {
            options.progress(std::min(static_cast<double>(reading->offset() - start) / length, 1.0));
        };
        InputFile input = file_.open(options.progress ? share_of_frame : Progress());
        reading = &input;
        input.go_to(starts_[frame]);
        Table table = format_.read_frame(input);
        if (options.progress) options.progress(1);
        return table;
    }

    TextFrameFormat format_;
    std::vector<InputFile::Place> starts_{{}};  ///< of each frame, and then of whatever follows the last
    bool is_last_frame_open_ = false;           ///< true if its last line has no end, and so may yet grow
    std::size_t fingerprint_ = 0;
    std::string stamp_ = stamp_of(path());
    std::size_t size_ = FileBytes(path()).size();
};

}  // namespace

std::shared_ptr<Trajectory> text_trajectory(const DataFile& file, const TextFrameFormat& format,
                                            const ReadOptions& options) {
    return std::make_shared<TextTrajectory>(file, format, options);
}

}  // namespace mote
