#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"

extern char **environ; // NOLINT(readability-redundant-declaration): not on every system

static volatile sig_atomic_t child; // a handler has no other way to it

bool set_variable(const char *name, const char *value) {
  return setenv(name, value, 1) == 0;
}

int replace_process(const char *const *words) {
  execvp(words[0], (char *const *)words);
  return complain("cannot run %s: is it installed, and on the PATH?", words[0]);
}

// What the terminal sends has reached the child already.
static void pass_on(int number, siginfo_t *sender, void *context) {
  int saved = errno;
  if (sender->si_pid || sender->si_code == SI_USER) kill(child, number);
  errno = saved;
}

static int start(const char *const *words, const char *output, const sigset_t *mask, pid_t *id) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  int code = posix_spawn_file_actions_init(&actions);
  if (code) return code;
  if (output)
    code = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (output && !code) code = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!code) code = posix_spawnattr_init(&attributes);
  if (!code) {
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    code = posix_spawnp(id, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&actions);
  return code;
}

// The child is reaped only after the handlers are gone, so that they cannot signal another owner of its id.
static int wait_for(pid_t id, const sigset_t *mask, int *exit_status) {
  struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
  struct sigaction before[MOST_STOP_SIGNALS];
  sigemptyset(&passing.sa_mask);
  child = id;
  for (size_t i = 0; i < MOST_STOP_SIGNALS; i++) sigaction(stop_signals[i], &passing, &before[i]);
  sigprocmask(SIG_SETMASK, mask, NULL);
  siginfo_t end = {0};
  int code = waitid(P_PID, (id_t)id, &end, WEXITED | WNOWAIT) == 0 ? 0 : errno;
  for (size_t i = 0; i < MOST_STOP_SIGNALS; i++) sigaction(stop_signals[i], &before[i], NULL);
  waitpid(id, NULL, 0);
  *exit_status = end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
  return code;
}

int run_process(const char *const *words, const char *output, int *exit_status) {
  sigset_t stops;
  sigset_t mask;
  sigemptyset(&stops);
  for (size_t i = 0; i < MOST_STOP_SIGNALS; i++) sigaddset(&stops, stop_signals[i]);
  (void)signal(SIGCHLD, SIG_DFL); // where it is ignored, the status would be lost
  sigprocmask(SIG_BLOCK, &stops, &mask);
  pid_t id = 0;
  int code = was_asked_to_stop() ? EINTR : start(words, output, &mask, &id);
  if (!code) return wait_for(id, &mask, exit_status);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  return code;
}
