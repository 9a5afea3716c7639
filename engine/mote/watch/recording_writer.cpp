#include <fmt/core.h>

#include <utility>

#include <mote/io/call_log.hpp>
#include <mote/io/npy_header.hpp>
#include <mote/io/output_file.hpp>
#include <mote/watch/recording_folder.hpp>
#include <mote/watch/recording_writer.hpp>

namespace mote::watching {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t min_reserve = 16'384;
constexpr double most_ms_between_manifests = 2000;

}  // namespace

RecordingWriter::RecordingWriter(fs::path folder, std::size_t budget)
    : folder_(std::move(folder)),
      budget_(budget),
      call_log_(folder_ / CallLog::file_name),
      journal_(folder_ / journal_name()) {}

std::string RecordingWriter::journal_name() const {
    return fmt::format("journal-{}.jsonl", manifests_);
}

std::size_t RecordingWriter::budget() const {
    return budget_ - std::min(call_log_.size(), budget_ / 2);
}

RecordingWriter::Entries::iterator RecordingWriter::retire(Entries::iterator entry) {
    steps_of_[entry->file.buffer].erase(entry->step);
    bytes_ -= entry->bytes;
    if (entry->is_committed) {
        retired_.push_back(entry->file.name);
        retired_bytes_ += entry->bytes;
    } else {
        std::remove((folder_ / entry->file.name).c_str());  // no manifest has named it
    }
    return entries_.erase(entry);
}

bool RecordingWriter::retire_until_fits(std::size_t bytes, const std::function<bool(const Entry&)>& may_go) {
    const auto fits = [&] { return bytes_ + bytes <= budget(); };
    if (bytes_ + retired_bytes_ + bytes <= budget()) return true;
    // Removing a file takes a new manifest, so with many files an eighth of them go at once.
    const std::size_t most_left = entries_.size() - (entries_.size() < 32 ? 0 : entries_.size() / 8);
    for (auto entry = entries_.begin(); entry != entries_.end() && (!fits() || entries_.size() > most_left);)
        entry = may_go(*entry) ? retire(entry) : std::next(entry);
    if (!retired_.empty()) commit();
    return fits();
}

bool RecordingWriter::make_room(std::size_t bytes) {
    return retire_until_fits(bytes, [&](const Entry& entry) {
        return !is_at_evidence_step(entry) && steps_of_[entry.file.buffer].size() > 1;
    });
}

bool RecordingWriter::make_room_for(const Snapshot& snapshot) {
    const std::size_t bytes = snapshot.file_bytes();
    if (bytes > budget()) return false;
    return make_room(bytes) || retire_until_fits(bytes, [&](const Entry& entry) {
               return snapshot.is_evidence
                          ? !entry.is_evidence
                          : !is_at_evidence_step(entry) && entry.file.buffer == snapshot.name;
           });
}

const RecordingWriter::Entry* RecordingWriter::entry_of(const std::string& name, std::uint64_t step) const {
    const auto steps = steps_of_.find(name);
    if (steps == steps_of_.end()) return nullptr;
    const auto found = steps->second.find(step);
    return found == steps->second.end() ? nullptr : &*found->second;
}

bool RecordingWriter::has_evidence_for(const Snapshot& snapshot) const {
    const Entry* earlier = entry_of(snapshot.name, snapshot.label.step);
    if (earlier == nullptr || snapshot.is_of_own_finding) return false;
    return snapshot.is_evidence ? earlier->is_of_own_finding : is_at_evidence_step(*earlier);
}

std::string RecordingWriter::unused_name(const Snapshot& snapshot) const {
    const std::string stem = fmt::format("{}-{:06}", file_name_stem(snapshot.name), snapshot.label.step);
    return unused_path(folder_ / stem, ".npy").filename();
}

void RecordingWriter::write(const Snapshot& snapshot) {
    const Label& label = snapshot.label;
    auto& steps = steps_of_[snapshot.name];
    const auto earlier = steps.find(label.step);
    if (snapshot.is_evidence) evidence_steps_.insert(label.step);
    // One batch can add hundreds of files, so the reserve grows with the manifest that will have to name
    // them.
    const std::size_t bytes_per_entry =
        256 + (2 * snapshot.name.size()) + (24 * snapshot.layout->fields.size());
    reserve_.hold(folder_, min_reserve + (entries_.size() * bytes_per_entry));

    Manifest::File entry{snapshot.name, unused_name(snapshot), {}, {}};
    for (const Field& field : snapshot.layout->fields) entry.types.push_back(field.type);
    OutputFile file(folder_ / entry.name, OutputFile::Durability::private_unsynced);
    file.write(npy_header(*snapshot.layout, label.shape.empty() ? std::vector{label.count} : label.shape));
    if (label.count > 0)
        snapshot.copy->read(label.count * snapshot.layout->stride,
                            [&](const std::byte* bytes, std::size_t count) { file.write(bytes, count); });
    file.commit();

    if (earlier != steps.end()) retire(earlier->second);
    steps[label.step] = entries_.insert(entries_.end(), {std::move(entry), label.step, snapshot.file_bytes(),
                                                         snapshot.is_evidence, snapshot.is_of_own_finding});
    bytes_ += snapshot.file_bytes();
    if (steps.size() <= max_steps_of_a_buffer) return;
    const auto oldest = std::ranges::find_if(entries_, [&](const Entry& old) {
        return !is_at_evidence_step(old) && old.file.buffer == snapshot.name;
    });
    if (oldest != entries_.end()) retire(oldest);
}

void RecordingWriter::write_manifest() {
    ++manifests_;
    Manifest manifest{
        .program = program_invocation_short_name, .journal = journal_name(), .current = entries_.back().step};
    for (const auto& [order, finding] : findings_) manifest.findings.push_back(finding);
    for (const Entry& entry : entries_) {
        Manifest::Step& step = manifest.steps[entry.step];
        step.number = entry.step;
        step.files.push_back(entry.file);
    }
    const std::string text = manifest.text();
    OutputFile file(folder_ / Manifest::file_name, OutputFile::Durability::private_unsynced);
    file.write(text);
    file.commit();
    for (Entry& entry : entries_) entry.is_committed = true;
    since_manifest_ = {};
    remove_retired_files();
    journal_ = AppendedFile(folder_ / journal_name());
    has_manifest_ = true;
    reserve_.hold(folder_, text.size() + min_reserve);
}

void RecordingWriter::remove_retired_files() {
    journal_.remove();
    files_in_journal_ = retired_bytes_ = 0;
    for (const std::string& name : std::exchange(retired_, {})) std::remove((folder_ / name).c_str());
}

void RecordingWriter::remove_uncommitted_files() {
    for (auto entry = entries_.begin(); entry != entries_.end();)
        entry = entry->is_committed ? std::next(entry) : retire(entry);
}

void RecordingWriter::commit() try {
    if (entries_.empty()) return;
    try {
        write_manifest();
    } catch (const Error&) {
        if (!reserve_.release()) throw;
        write_manifest();
    }
} catch (const Error&) {
    remove_uncommitted_files();
    throw;
}

void RecordingWriter::list_new_files() {
    std::string lines;
    auto first_new = entries_.end();
    while (first_new != entries_.begin() && !std::prev(first_new)->is_committed) --first_new;
    for (auto entry = first_new; entry != entries_.end(); ++entry, ++files_in_journal_)
        lines += Manifest::journal_line(entry->step, entry->file);
    if (lines.empty()) return;
    // A manifest costs as much as it has files, so the next is due when the journal has a share of that many.
    if (has_manifest_ && 2 * files_in_journal_ < entries_.size()) {
        try {
            journal_.append(lines);
            for (; first_new != entries_.end(); ++first_new) first_new->is_committed = true;
            return;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): there is a reserve for a manifest
        }
    }
    commit();
}

void RecordingWriter::catch_up(bool at_once) {
    if (files_in_journal_ > 0 && (at_once || since_manifest_.milliseconds() > most_ms_between_manifests)) {
        since_manifest_ = {};
        commit();
    }
}

void RecordingWriter::append_to_log(std::string_view records) {
    if (has_log_ended_) return;
    const std::string bytes =
        std::string(call_log_.size() == 0 ? CallLog::signature : "") + std::string(records);
    has_log_ended_ = true;  // unless this works, since a log with a gap would mislead
    try {
        call_log_.append(bytes);
    } catch (const Error&) {
        make_room(budget_);  // the log counts for more than old snapshots
        call_log_.append(bytes);
    }
    has_log_ended_ = false;
}

bool RecordingWriter::give_up_history_for(std::size_t bytes) {
    // Remove nothing if even removing all history would leave too little room.
    std::error_code unknown;
    std::size_t room = fs::space(folder_, unknown).available + call_log_.size();
    for (const Entry& entry : entries_) room += entry.is_evidence ? 0 : entry.bytes;
    if (!unknown && room < bytes) return false;

    const std::size_t count = entries_.size();
    make_room(budget_);
    if (entries_.size() == count)
        retire_until_fits(budget_, [](const Entry& entry) { return !entry.is_evidence; });
    // A manifest cannot be empty, so it is removed along with its last files.
    if (entries_.empty() && !retired_.empty()) {
        std::remove((folder_ / Manifest::file_name).c_str());
        has_manifest_ = false;
        remove_retired_files();
    }
    return entries_.size() < count;
}

bool RecordingWriter::give_up_end_of_log_for(std::size_t bytes) {
    std::error_code unknown;
    const std::size_t free = fs::space(folder_, unknown).available;
    const std::size_t needed = bytes + min_reserve;
    const std::size_t log_bytes = call_log_.size();
    if (unknown || free >= needed || free + log_bytes < bytes || log_bytes == 0) return false;
    call_log_.shrink_to(log_bytes - std::min(log_bytes, needed - free));
    has_log_ended_ = true;
    return call_log_.size() < log_bytes;
}

}  // namespace mote::watching
