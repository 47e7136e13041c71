#ifndef _WIN32

#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
extern char** environ;
#endif

#include "ossa/base/child.h"
#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {

Child::Child(const Path& program, std::span<const std::string> arguments, bool with_input) {
  std::vector<char*> argv{const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  // A child that another thread started meanwhile would inherit our pipes and hold them open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!with_input)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  int error = 0;
  int ends[3][2] = {{closed, closed}, {closed, closed}, {closed, closed}};  // By descriptor.
  for (int i = with_input ? STDIN_FILENO : STDOUT_FILENO; i <= STDERR_FILENO && error == 0; ++i) {
    // Unlike a pipe, a socket can be written with no risk of SIGPIPE, whatever our host does.
    const int failed =
        i == STDIN_FILENO ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends[i]) : pipe(ends[i]);
    error = failed == 0 ? 0 : errno;
    for (const int end : ends[i]) fcntl(end, F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_adddup2(&actions, ends[i][1], i);
  }
  pid_t id = 0;
  if (error == 0) error = posix_spawnp(&id, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  for (const auto& [ours, theirs] : ends) {
    close(theirs);
    if (error != 0) close(ours);
  }
  if (error != 0) {
    fail("cannot start {}: {}", to_string(program),
         lower_case(std::generic_category().message(error)));
  }
  process_ = id;
  input_ = ends[STDIN_FILENO][0];
  pipes_ = {ends[STDOUT_FILENO][0], ends[STDERR_FILENO][0]};
  if (takes_input()) fcntl(input_, F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
  fcntl(pipes_[0], F_SETPIPE_SZ, 1 << 20);  // A decoded picture then takes few turns to pass.
#endif
}

Child::~Child() {
  if (process_ != closed) {
    kill(process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  for (const int end : {input_, pipes_[0], pipes_[1]}) {
    if (end != closed) close(end);
  }
}

std::size_t Child::write(std::string_view bytes) {
  const ssize_t size = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN && errno != EINTR) close_input();
  return std::max<ssize_t>(size, 0);
}

void Child::close_input() { close(std::exchange(input_, closed)); }

bool Child::read(const Sink& output, const Sink& errors) {
  constexpr int patience_ms = 20;
  if (pipes_ == std::array{closed, closed} && !takes_input()) return false;
  pollfd watched[3] = {{static_cast<int>(pipes_[0]), POLLIN},
                       {static_cast<int>(pipes_[1]), POLLIN},
                       {static_cast<int>(input_), POLLOUT}};
  poll(watched, 3, patience_ms);
  for (int i = 0; i < 2; ++i) {
    if (watched[i].revents == 0) continue;
    char piece[piece_bytes];
    const ssize_t size = ::read(watched[i].fd, piece, sizeof piece);
    if (size > 0) {
      (i == 0 ? output : errors)(std::string_view(piece, size));
    } else if (size == 0 || errno != EINTR) {
      close(std::exchange(pipes_[i], closed));
    }
  }
  return true;
}

std::optional<ProcessResult> Child::ended() {
  int status = 0;
  if (waitpid(process_, &status, WNOHANG) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return std::nullopt;
  }
  process_ = closed;
  if (WIFSIGNALED(status)) return ProcessResult{ProcessResult::End::crashed, WTERMSIG(status)};
  return ProcessResult{ProcessResult::End::exited, WEXITSTATUS(status)};
}

void limit_own_memory(std::uint64_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace ossa

#endif
