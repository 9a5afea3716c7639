#pragma once

#include <future>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/sources/loaded_step.hpp>
#include <mote/sources/running_programs.hpp>

namespace mote {

/// Decides which step of a folder is loaded next.
enum class PlayState : std::uint8_t {
    still,      ///< The chosen step stays.
    playing,    ///< One step comes after another, and after the last the state becomes `following`.
    following,  ///< The newest step is shown, until a watched program reports a finding.
};

/// Scans a folder or a trajectory again and again, and loads its steps, on a thread of its own so that the
/// window never waits for the disk.
class FolderFollower {
public:
    explicit FolderFollower(std::shared_ptr<const LoadedStep> shown);

    /// Starts the next scan when it is due, and returns a step once a new one is loaded. It never waits.
    std::shared_ptr<const LoadedStep> poll();

    void go_to(std::uint64_t step);
    void go_to(const Manifest::Finding& finding);
    /// Moves by that many of the folder's steps, whatever their numbers are.
    void move(int steps);
    /// Chooses the buffers that are drawn.
    void draw(std::vector<std::string> buffers);
    /// Sets the speed of playing. Steps that take longer than that to load are shown as they come.
    void set_steps_per_second(double rate) { steps_per_second_ = rate; }
    [[nodiscard]] double steps_per_second() const { return steps_per_second_; }
    void set_state(PlayState state);

    /// The programs that are writing the folder, for the commands that pause them. It may be null.
    [[nodiscard]] RunningPrograms* programs() const { return request_.programs.get(); }
    [[nodiscard]] PlayState state() const { return state_; }
    [[nodiscard]] const Series& series() const { return *series_; }
    [[nodiscard]] const std::shared_ptr<const Series>& shared_series() const { return series_; }
    /// The index among the folder's steps of the one that is shown, or is being loaded.
    [[nodiscard]] std::size_t place() const;
    /// Says why the last scan failed. It is empty if the scan worked.
    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    struct ScanResult {
        std::shared_ptr<const Series> series;
        std::shared_ptr<const LoadedStep> loaded;  ///< It is null if nothing has changed.
        std::optional<std::uint64_t> step;
        bool is_at_finding = false;
        std::string problem;
        double listing_ms = -1;  ///< It is negative if the folder was not listed.
    };
    static ScanResult scan(const std::shared_ptr<const Series>& known,
                           const std::shared_ptr<const LoadedStep>& shown, StepRequest request,
                           PlayState state, bool lists_again);
    void start_scan_if_due();

    std::shared_ptr<const Series> series_;
    std::shared_ptr<const LoadedStep> loaded_;
    StepRequest request_;
    PlayState state_;
    bool follows_once_it_grows_;  // a file opens at its first frame, and stays there until it is seen to grow
    bool has_new_request_ = false;
    std::string problem_;
    double steps_per_second_ = 30;
    Stopwatch clock_;
    double next_scan_ms_ = 0;     // by `clock_`
    double listing_ms_ = 0;       // how long the last listing took
    double next_listing_ms_ = 0;  // steps are played more often than the folder is listed
    std::future<ScanResult> scanning_;
};

}  // namespace mote
