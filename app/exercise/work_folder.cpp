#include "exercise/work_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>

#include "common/child_process.hpp"
#include "common/interrupt.hpp"

namespace mote::app {
namespace {

/// Returns the PATH with the usual places of nvcc after it.
std::string search_path() {
    const char* path = std::getenv("PATH");
    const char* toolkit = std::getenv("CUDA_HOME");
    return fmt::format("{}:{}/bin", path != nullptr ? path : "/usr/bin:/bin",
                       toolkit != nullptr ? toolkit : "/usr/local/cuda");
}

}  // namespace

WorkFolder::WorkFolder() {
    std::string name =
        std::filesystem::absolute(std::filesystem::temp_directory_path() / "mote-exercise-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) throw Error("make a temporary folder", std::strerror(errno));
    path_ = name;
}

WorkFolder::~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void WorkFolder::write(const std::string& name, std::string_view bytes) const {
    OutputFile file(path_ / name, OutputFile::Durability::private_unsynced);
    file.write(bytes);
    file.commit();
}

std::string WorkFolder::read(const std::string& name, std::size_t most) const {
    std::error_code absent;
    const std::size_t size = std::filesystem::file_size(path_ / name, absent);
    std::string bytes(absent ? 0 : std::min(size, most), '\0');
    std::ifstream(path_ / name, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

WorkFolder::Ending WorkFolder::run(const std::vector<std::string>& command, unsigned seconds) const {
    // `timeout` keeps the limit even if mote is killed. nvcc passes file names through a shell, so all of
    // them are relative, and none is the user's.
    std::vector<std::string> words{
        "env",      "-C",      path_,           "PATH=" + search_path(), "TMPDIR=.",
        "LC_ALL=C", "timeout", "--signal=KILL", std::to_string(seconds)};
    words.insert(words.end(), command.begin(), command.end());
    const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int output = open((path_ / "output.txt").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const Stopwatch stopwatch;
    pid_t child = 0;
    const int error = spawn(words, input, output, child);
    close(input);
    close(output);
    if (error != 0) throw Error("run " + command.front(), std::strerror(error));
    constexpr rlimit largest_file{64 << 20,
                                  64 << 20};  // a program that prints for ever must not fill the disk
    prlimit(child, RLIMIT_FSIZE, &largest_file, nullptr);

    // The child is left unreaped until its group has been killed, so that its number cannot be another's.
    siginfo_t end{};
    while (end.si_pid == 0 && !Interrupt::was_received()) {
        usleep(5000);
        if (waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOHANG | WNOWAIT) != 0) break;
    }
    kill(-child, SIGKILL);
    waitpid(child, nullptr, 0);
    if (Interrupt::was_received()) throw Error("finish the check", "it was interrupted");
    const int code = end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
    return {code, code != 0 && stopwatch.milliseconds() >= 1000.0 * seconds, read("output.txt", 1 << 16)};
}

}  // namespace mote::app
