#include "src/cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "src/cli/request.hpp"

namespace cleave::cli {
namespace {

/// `timeout` and batch systems signal a process and then its group. That is one request, not two.
constexpr std::int64_t kEchoMilliseconds = 200;

/// mpirun passes the last two on, where it follows the first two with a SIGKILL.
constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGUSR1, SIGUSR2};

std::atomic<bool> stop_requested = false;
std::atomic<std::int64_t> first_request_at = -1;  // ms

std::int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);  // unlike std::chrono, promised to be safe in a handler
  return std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

void end_now(int) { _exit(kInterrupted); }

void request_stop(int signal) {
  const std::int64_t now = milliseconds_now();
  std::int64_t first = -1;
  if (first_request_at.compare_exchange_strong(first, now)) {
    stop_requested = true;
  } else if ((signal == SIGINT || signal == SIGTERM) && now - first > kEchoMilliseconds) {
    end_now(signal);
  }
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, SIG_IGN);
  for (const int signal : kStopSignals) set_handler(signal, end_now);
}

const std::atomic<bool>& defer_interrupts() {
  for (const int signal : kStopSignals) set_handler(signal, request_stop);
  if (!is_ignored(SIGHUP)) set_handler(SIGHUP, request_stop);  // under nohup the run goes on
  return stop_requested;
}

}  // namespace cleave::cli
