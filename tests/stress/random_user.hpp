#pragma once

#include <map>
#include <random>

#include <mote/viewer/viewer.hpp>

#include "support/files.hpp"
#include "teaching/frame_stepper.hpp"

namespace mote::test {

/// Gives a Viewer the commands of the panels in a random order, and checks that each does what it promises.
class RandomUser {
public:
    RandomUser(const Machine& machine, unsigned seed, std::size_t max_particles);

    /// Gives one random command, and then runs a frame.
    void act();
    /// Goes through everything that allocates on first use, and ends in one known state.
    void tour();
    /// Returns the names of the last commands, for a failure's message.
    [[nodiscard]] std::string recent_actions() const;
    /// Discards the stored checksums, which are no longer valid after a command has failed halfway.
    void forget_checksums() { checksums_.clear(); }
    [[nodiscard]] Viewer& viewer() { return viewer_; }

private:
    void run_frame(unsigned steps);
    [[nodiscard]] std::size_t below(std::size_t end) { return random_() % end; }
    [[nodiscard]] bool coin() { return below(2) == 0; }
    [[nodiscard]] std::size_t some_count(const SceneType& type);
    [[nodiscard]] bool is_simulating() const { return viewer_.workspace.simulation() != nullptr; }
    void expect_same_state_after(const std::function<void()>& command);
    void open_scene(const SceneType& type, const Preset& preset, std::size_t count);

    void switch_mode();
    void switch_renderer();
    void switch_scene();
    void change_count();
    void ask_for_too_many();
    void resize();
    void rewind();
    void save();
    void load_recording();
    void load_file();
    void load_sets();
    void change_parameter();
    void change_view_settings();
    void inspect();
    void set_breakpoints();
    void run_phases();
    void reset();

    std::mt19937 random_;
    std::size_t max_particles_;
    Viewer viewer_;
    app::FrameStepper stepper_{viewer_};
    GlFramebuffer canvas_;
    Scratch scratch_;
    /// The checksums of the run that the history holds, by step.
    std::map<std::uint64_t, std::string> checksums_;
    std::string saved_checksum_;
    std::vector<const char*> recent_;
};

}  // namespace mote::test
