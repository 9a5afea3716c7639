#include <utility>

#include <mote/sources/file_source.hpp>
#include <mote/viewer/playback.hpp>

namespace mote {

void Playback::follow_source() {
    const Source& source = viewer_.workspace.source();
    if (std::exchange(layout_version_, source.layout_version()) == source.layout_version()) return;
    const auto* files = dynamic_cast<const FileSource*>(&source);
    const bool is_folder = files != nullptr && files->loaded()->series;
    folder_ = is_folder ? std::make_unique<FolderFollower>(files->loaded()) : nullptr;
}

void Playback::update() {
    follow_source();
    const std::shared_ptr<const LoadedStep> loaded = folder_ ? folder_->poll() : nullptr;
    if (folder_) viewer_.use_listing(folder_->shared_series());
    if (!loaded) return;
    // Another step may have other buffers, but it is still the same folder.
    const auto keep_folder = [&] { layout_version_ = viewer_.workspace.source().layout_version(); };
    try {
        viewer_.show_step(loaded);
    } catch (...) {
        keep_folder();
        throw;
    }
    keep_folder();
}

unsigned Playback::take_due_steps(unsigned substeps) {
    const unsigned asked_for = std::exchange(steps_due_, 0);
    if (viewer_.workspace.blow_up()) is_paused_ = true;
    if (viewer_.workspace.simulation() == nullptr || viewer_.workspace.blow_up()) return 0;
    return asked_for > 0 || is_paused_ ? asked_for : substeps;
}

RunningPrograms* Playback::attached_programs() const {
    RunningPrograms* programs = folder_ ? folder_->programs() : nullptr;
    return programs != nullptr && programs->status().attached > 0 ? programs : nullptr;
}

void Playback::step_program() {
    follow_source();
    if (RunningPrograms* programs = attached_programs()) {
        programs->status().is_paused ? programs->step() : programs->pause();
        folder_->set_state(PlayState::following);
    }
}

void Playback::toggle_pause() {
    follow_source();
    if (RunningPrograms* programs = attached_programs()) {
        programs->status().is_paused ? programs->run() : programs->pause();
        folder_->set_state(PlayState::following);
    } else if (folder_) {
        folder_->set_state(folder_->state() == PlayState::still ? PlayState::playing : PlayState::still);
    } else {
        is_paused_ = !is_paused_;
    }
}

void Playback::step_forward() {
    follow_source();
    if (attached_programs() != nullptr && folder_->place() + 1 == folder_->series().steps().size()) {
        step_program();
        return;
    }
    if (folder_) {
        folder_->move(1);
        return;
    }
    is_paused_ = true;
    const History& history = viewer_.debugger.history();
    const std::uint64_t before = viewer_.workspace.source().step_number();
    if (!history.is_empty() && before < history.last_step()) viewer_.debugger.seek(before + 1);
    // A step that ran on the other processor cannot be replayed, so it is taken afresh, like a new one.
    if (viewer_.workspace.source().step_number() <= before) ++steps_due_;
}

void Playback::step_back() {
    follow_source();
    if (folder_) {
        folder_->move(-1);
    } else if (viewer_.workspace.simulation() != nullptr) {
        seek(std::max<std::uint64_t>(viewer_.workspace.source().step_number(), 1) - 1);
    }
}

void Playback::seek(std::uint64_t step) {
    follow_source();
    is_paused_ = true;
    if (folder_) {
        folder_->go_to(step);
    } else {
        viewer_.debugger.seek(step);
    }
}

}  // namespace mote
