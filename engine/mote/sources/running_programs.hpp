#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>
#include <thread>

#include <mote/sources/program_connection.hpp>

namespace mote {

/// Attaches to the watched programs that are still writing some recordings, fetches their steps, and pauses
/// them. There is one program, or one for each rank of a job. Any thread may call it, and only
/// `wait_for_step_after` waits. Destroying it detaches, which lets a paused program go on.
class RunningPrograms {
public:
    using LiveStep = Series::LiveStep;

    /// With `uses_gpu`, data that is on a GPU stays there, if that GPU can share it with this process.
    explicit RunningPrograms(bool uses_gpu) : uses_gpu_(uses_gpu) {}

    /// Attaches to those programs of a series that are running, and not yet attached.
    void attach(const Series& series);

    struct Status {
        std::size_t attached = 0;
        bool has_ended = false;  ///< true if all that were attached have gone
        bool is_paused = false;
        std::string conditions;  ///< of the break that is set
        std::string problem;
    };
    [[nodiscard]] Status status() const;

    /// Returns the newest step that all programs have shared, or null. It stays when they end.
    [[nodiscard]] std::shared_ptr<const LiveStep> newest() const;
    /// Asks for another step, and waits until there is a newer one than `known`, or that many milliseconds
    /// have passed.
    std::shared_ptr<const LiveStep> wait_for_step_after(const std::shared_ptr<const LiveStep>& known,
                                                        double most_ms);

    void pause();
    /// Lets paused programs take one step.
    void step();
    void run();
    /// Pauses the programs at the first step at which a condition holds. It takes a
    /// `watching::ConditionList`, and an empty text clears the break. Throws an InputError if a condition
    /// fits no buffer of the newest step.
    void set_break(const std::string& conditions);

private:
    using Request = watching::message::Next;

    void receive(const std::stop_token& stop);
    // The rest need the lock.
    void take_message(std::list<ProgramConnection>::iterator program);
    void take_step(ProgramConnection& program, ProgramConnection::WholeStep step);
    /// Pauses the other ranks, and clears their break, because one has paused at a finding.
    void pause_beside(const ProgramConnection& paused);
    void ask_for_next();
    /// Brings paused ranks to a step, or asks running ones for a step beyond it.
    void ask_again(std::uint64_t step, bool pauses);
    void ask_all(const Request& request);
    /// Publishes the steps that have arrived if all ranks are at the same one, and otherwise asks again.
    void agree_on_a_step();
    void publish(std::uint64_t step, const std::vector<LiveStep::Buffer>& buffers);

    bool uses_gpu_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::list<ProgramConnection> programs_;
    std::set<std::filesystem::path> refused_;
    bool has_ended_ = false;
    std::string problem_;
    std::shared_ptr<const LiveStep> newest_;

    // Ranks do not get a request at the same moment, so they are asked for a step that lies ahead of them
    // all.
    std::uint64_t lead_ = 1;
    int disagreements_ = 0;
    bool is_pausing_ = false;
    bool are_told_to_run_ = false;
    bool asks_ahead_ = false;
    Stopwatch since_progress_;

    std::jthread thread_;
};

/// Attaches to the programs of a series, and returns it with their present step. If they are slow, it waits
/// only briefly, unless the series has no step to show meanwhile.
std::shared_ptr<const Series> with_present_step(std::shared_ptr<const Series> series,
                                                RunningPrograms& programs, const Progress& progress = {});

}  // namespace mote
