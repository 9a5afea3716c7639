#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace mote::test {

Process::Process(Words command) {
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, (folder_ / "").c_str());
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", O_WRONLY | O_CREAT, 0600);
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

Outcome Process::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder_ / "out"),
            read_file(folder_ / "err"), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

void Process::stall(const std::function<void()>& meanwhile) const {
    kill(id_, SIGSTOP);
    meanwhile();
    kill(id_, SIGCONT);
}

void Process::send(int signal) const {
    kill(id_, signal);
}

void Process::interrupt(int signal) const {
    const auto is_caught = [&] {
        const std::string status = read_file("/proc/" + std::to_string(id_) + "/status");
        const auto caught = std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16);
        return ((caught >> (signal - 1)) & 1) != 0;
    };
    for (int attempt = 0; attempt < 2000 && !is_caught(); ++attempt) usleep(10'000);
    kill(id_, signal);
}

Words mote_command(const Words& arguments) {
    const char* chosen = std::getenv("MOTE_PROGRAM");
    Words command{chosen != nullptr ? chosen : MOTE_BUILT_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

}  // namespace mote::test
