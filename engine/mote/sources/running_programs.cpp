#include <fmt/core.h>
#include <poll.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/filter.hpp>
#include <mote/sources/running_programs.hpp>
#include <mote/watch/condition.hpp>

namespace mote {
namespace {

/// Throws unless each condition of a list can be tested in one of the buffers that it is for.
void require_testable(const std::string& text, const std::vector<Series::LiveStep::Buffer>& buffers) {
    const watching::ConditionList list(text);
    std::map<std::string_view, std::optional<FilterError>> mistakes;
    for (const Series::LiveStep::Buffer& buffer : buffers) {
        const std::optional<std::string_view> condition = list.for_name(buffer.name);
        if (!condition) continue;
        try {
            std::ignore = watching::Condition(buffer.name, buffer.table->layout, condition);
            mistakes[*condition].reset();
        } catch (const FilterError& error) {
            mistakes.try_emplace(*condition, error);
        }
    }
    for (const auto& [condition, mistake] : mistakes) {
        if (mistake) throw FilterError(*mistake);
    }
    for (const std::string& name : list.names())
        detail::find_name("buffer", name, buffers, &Series::LiveStep::Buffer::name);
}

}  // namespace

void RunningPrograms::attach(const Series& series) {
    for (const Series::WatchedFolder& folder : series.watched_folders()) {
        const auto is_known = [&] {
            return refused_.contains(folder.path) ||
                   std::ranges::count(programs_, folder.path, &ProgramConnection::folder) > 0;
        };
        if (const std::scoped_lock lock(mutex_); is_known()) continue;
        watching::Descriptor socket = watching::connect_to_program(folder.path);
        if (!socket) continue;
        std::vector<std::string> gpus = uses_gpu_ ? watching::gpu_identities() : std::vector<std::string>();
        const std::scoped_lock lock(mutex_);
        programs_.emplace_back(folder.path, std::move(socket), std::move(gpus));
        has_ended_ = false;
        if (!thread_.joinable())
            thread_ = std::jthread([this](const std::stop_token& stop) { receive(stop); });
    }
}

RunningPrograms::Status RunningPrograms::status() const {
    const std::scoped_lock lock(mutex_);
    Status all{.attached = programs_.size(), .has_ended = has_ended_, .problem = problem_};
    for (const ProgramConnection& program : programs_) {
        all.is_paused = all.is_paused || program.status.is_paused;
        if (all.conditions.empty()) all.conditions = program.status.conditions;
        if (all.problem.empty()) all.problem = program.status.problem;
    }
    return all;
}

std::shared_ptr<const Series::LiveStep> RunningPrograms::newest() const {
    const std::scoped_lock lock(mutex_);
    return newest_;
}

std::shared_ptr<const Series::LiveStep> RunningPrograms::wait_for_step_after(
    const std::shared_ptr<const LiveStep>& known, double most_ms) {
    std::unique_lock lock(mutex_);
    ask_for_next();
    changed_.wait_for(lock, std::chrono::duration<double, std::milli>(most_ms),
                      [&] { return newest_ != known || programs_.empty(); });
    ask_for_next();  // it is copied while this one is drawn
    return newest_;
}

void RunningPrograms::ask_for_next() {
    if (std::ranges::any_of(programs_,
                            [](const ProgramConnection& each) { return each.arrived.has_value(); }))
        return;
    const std::uint64_t from = programs_.size() > 1 && newest_ ? newest_->step + lead_ : 0;
    for (ProgramConnection& program : programs_) {
        if (program.is_asked) continue;
        program.ask({from});
        asks_ahead_ = from > 0;
        since_progress_ = {};
    }
}

void RunningPrograms::ask_all(const Request& request) {
    for (ProgramConnection& program : programs_) {
        program.arrived.reset();
        program.ask(request);
    }
    asks_ahead_ = request.from > 0 && !request.pauses;
    since_progress_ = {};
}

void RunningPrograms::pause() {
    const std::scoped_lock lock(mutex_);
    is_pausing_ = true;
    are_told_to_run_ = false;
    ask_all({.pauses = true});
}

void RunningPrograms::step() {
    const std::scoped_lock lock(mutex_);
    is_pausing_ = are_told_to_run_ = false;
    ask_all({.pauses = true, .resumes = true});
}

void RunningPrograms::run() {
    const std::scoped_lock lock(mutex_);
    is_pausing_ = false;
    are_told_to_run_ = true;
    for (ProgramConnection& program : programs_) {
        program.arrived.reset();
        program.has_paused_on_request = program.has_paused_on_request && !program.status.is_paused;
        program.send(watching::message::Run{});
        program.status.is_paused = false;
    }
}

void RunningPrograms::set_break(const std::string& conditions) {
    const std::scoped_lock lock(mutex_);
    if (newest_) require_testable(conditions, newest_->buffers);
    for (ProgramConnection& program : programs_) {
        program.send(watching::message::Break{conditions});
        program.status.conditions = conditions;
    }
}

void RunningPrograms::receive(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        std::vector<pollfd> sockets;
        std::unique_lock lock(mutex_);
        sockets.reserve(programs_.size());
        for (const ProgramConnection& program : programs_)
            sockets.push_back({program.socket().number(), POLLIN});
        lock.unlock();
        poll(sockets.data(), sockets.size(), 20);
        lock.lock();
        // Only this thread removes programs, and others add them at the end, so they still match the sockets.
        auto program = programs_.begin();
        for (const pollfd& socket : sockets) {
            const auto present = program++;
            if (socket.revents != 0) take_message(present);
        }
        agree_on_a_step();
    }
}

void RunningPrograms::take_step(ProgramConnection& program, ProgramConnection::WholeStep step) {
    if (is_pausing_ && !step.about.pauses) return;  // it answers a request from before the pause
    if (!step.about.is_addition) {
        program.has_paused_on_request = step.about.pauses;
        step.about.pauses = step.about.pauses && !are_told_to_run_;
        program.arrived = std::move(step);
        since_progress_ = {};
    } else if (program.arrived) {
        std::ranges::copy(step.buffers, std::back_inserter(program.arrived->buffers));
    } else if (newest_ && newest_->step == step.about.step) {
        publish(newest_->step, step.buffers);
    }
}

void RunningPrograms::pause_beside(const ProgramConnection& paused) {
    are_told_to_run_ = false;
    for (ProgramConnection& other : programs_) {
        if (&other == &paused) continue;
        other.send(watching::message::Break{});
        if (!other.status.is_paused) other.ask({.pauses = true});
    }
}

void RunningPrograms::take_message(std::list<ProgramConnection>::iterator program) {
    std::optional<watching::Received> received = watching::receive_message(program->socket());
    const bool was_paused = program->status.is_paused;
    try {
        if (auto step = received ? program->take(std::move(*received)) : std::nullopt)
            take_step(*program, std::move(*step));
        if (program->status.is_paused && !was_paused && !program->has_paused_on_request)
            pause_beside(*program);
    } catch (const std::exception& error) {
        program->status = {.problem = error.what(), .is_refused = true};
    }
    if (received && !program->status.is_refused) return;
    if (program->status.is_refused) {
        problem_ = program->status.problem;
        refused_.insert(program->folder());
    }
    has_ended_ = programs_.size() == 1 && !program->status.is_refused;
    programs_.erase(program);
    changed_.notify_all();
}

void RunningPrograms::ask_again(std::uint64_t step, bool pauses) {
    if (!pauses) {
        lead_ = (2 * lead_) + 1;
        ask_all({step + lead_});
        return;
    }
    for (ProgramConnection& program : programs_) {
        if (!program.arrived || program.arrived->about.step == step) continue;
        program.arrived.reset();
        program.ask({step, true, true});
    }
    since_progress_ = {};
}

void RunningPrograms::agree_on_a_step() {
    // After this many tries, the ranks are shown as they are, and the picture says so.
    constexpr int most_disagreements = 8;
    constexpr double patience_ms = 2000;
    std::set<std::uint64_t> steps;
    bool pauses = false;
    bool is_one_missing = false;
    for (const ProgramConnection& program : programs_) {
        if (program.arrived) steps.insert(program.arrived->about.step);
        pauses = pauses || (program.arrived && program.arrived->about.pauses);
        is_one_missing = is_one_missing || (!program.arrived && !program.status.is_paused);
    }
    const double waited_ms = since_progress_.milliseconds();
    if (steps.empty()) {
        if (asks_ahead_ && waited_ms > patience_ms)
            ask_all({});  // the steps may be slow, or have begun again
        return;
    }
    // A rank that has paused may hold up another that has gone on to the next step, and so must follow it
    // there.
    const bool is_held_up = is_one_missing && is_pausing_ && pauses && waited_ms > patience_ms / 10;
    if (is_one_missing && !is_held_up && waited_ms < patience_ms) return;

    is_pausing_ = is_pausing_ && is_one_missing;
    const std::uint64_t highest = *steps.rbegin();
    if ((steps.size() > 1 || is_held_up) && ++disagreements_ < most_disagreements) {
        ask_again(steps.size() > 1 ? highest : highest + 1, pauses);
        return;
    }
    std::vector<LiveStep::Buffer> buffers;
    for (ProgramConnection& program : programs_) {
        if (const auto arrived = std::exchange(program.arrived, std::nullopt))
            std::ranges::copy(arrived->buffers, std::back_inserter(buffers));
    }
    lead_ = disagreements_ >= most_disagreements ? 1 : lead_ - std::min((lead_ + 7) / 8, lead_ - 1);
    disagreements_ = 0;
    is_pausing_ = false;
    publish(highest, buffers);
}

void RunningPrograms::publish(std::uint64_t step, const std::vector<LiveStep::Buffer>& buffers) {
    LiveStep next{step, buffers, {}};
    // A buffer that is not watched in every step stays as it last was.
    for (std::size_t i = 0; newest_ && i < newest_->buffers.size(); ++i) {
        const LiveStep::Buffer& old = newest_->buffers[i];
        const auto replaces_it = [&](const LiveStep::Buffer& each) {
            return each.name == old.name && each.folder == old.folder;
        };
        if (std::ranges::none_of(buffers, replaces_it)) next.buffers.push_back(old);
    }
    newest_ = std::make_shared<const LiveStep>(std::move(next));
    changed_.notify_all();
}

std::shared_ptr<const Series> with_present_step(std::shared_ptr<const Series> series,
                                                RunningPrograms& programs, const Progress& progress) {
    for (const Stopwatch waited;; series = std::make_shared<const Series>(series->rescanned())) {
        programs.attach(*series);
        if (const auto live = programs.wait_for_step_after(nullptr, 200))
            return Series::with_live_step(series, live);
        const RunningPrograms::Status status = programs.status();
        if (status.attached == 0 && !status.problem.empty() && series->steps().empty())
            throw InputError(fmt::format("attach to the program of '{}'", series->path().string()),
                             status.problem);
        const bool has_waited_enough =
            !series->steps().empty() && (status.is_paused || waited.milliseconds() > 2000);
        if (status.attached == 0 || has_waited_enough) return series;
        if (progress) progress(0);  // it throws if the user cancels
    }
}

}  // namespace mote
