#include "batch/run/worker.h"

#include <fcntl.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "batch/run/gpu_share.h"
#include "batch/run/message.h"
#include "batch/run/render_asset.h"
#include "batch/run/resume.h"
#include "batch/store/failure_log.h"
#include "gpu/device/gpu_error.h"
#include "gpu/device/gpus.h"
#include "io/child_process.h"
#include "scene/read/document.h"

namespace shadecast {
namespace {

using Verb = Message::Verb;
using Clock = std::chrono::steady_clock;

/// The line to the supervisor.
class SupervisorLink {
 public:
  /// Standard output becomes standard error, so that no library can print into a message.
  SupervisorLink() : output_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  void send(const Message& message) {
    const std::string bytes = message.encode();
    const std::lock_guard lock(sending_);
    if (output_.write({bytes}) != 0) std::_Exit(EXIT_FAILURE);
  }

  /// Other threads may be stuck in the driver, so nothing is waited for or destroyed.
  [[noreturn]] void send_last(Verb verb, std::string cause) {
    send({verb, 0, {std::move(cause)}});
    std::_Exit(EXIT_FAILURE);
  }

  std::optional<Message> receive() {
    const std::lock_guard lock(receiving_);
    for (;;) {
      if (auto message = Message::take(received_)) return message;
      char chunk[4096];
      const ssize_t size = ::read(STDIN_FILENO, chunk, sizeof(chunk));
      if (size > 0) received_.append(chunk, size);
      if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    }
  }

 private:
  Descriptor output_;
  std::mutex sending_, receiving_;
  std::string received_;
};

std::string warning_of(const Record& record) {
  if (record.repairs.empty()) return {};
  const Repair* first = record.repairs.data();
  const std::size_t others = record.repairs.size() - 1;
  return fmt::format("{}: {}{}", first->kind, first->detail,
                     others == 0 ? "" : fmt::format(" (and {} more repairs)", others));
}

/// Takes one asset at a time through all stages. The stages overlap because several do so at once.
class AssetThread {
 public:
  AssetThread(const Job& job, const std::optional<Recipe>& recipe, SupervisorLink& channel,
              RendererPool& renderers, RevisionGuard& revisions)
      : job_(job),
        recipe_(recipe),
        channel_(channel),
        renderers_(renderers),
        revisions_(revisions),
        loader_(job.render.scene.load) {}

  void run() {
    while (const auto order = channel_.receive()) {
      number_ = order->number;
      next_sign_of_life_ = Clock::time_point::min();
      still_going();
      channel_.send(answer({order->texts[0], order->texts[1]}));
      // What a template brings is loaded once for all assets. Otherwise nothing is worth keeping.
      if (!recipe_ || !recipe_->uses_files) loader_ = SceneLoader(job_.render.scene.load);
    }
  }

 private:
  Message answer(const Input& input) {
    std::optional<Recipe> own_recipe;
    std::optional<AssetTask> task;
    const auto failed = [&](const char* kind, std::string cause) -> Message {
      if (cause.find(input.source.native()) == std::string::npos) {
        cause = fmt::format("{}: {}", input.source.string(), cause);
      }
      return {Verb::failed, number_, {kind, std::move(cause)}};
    };
    const auto stage = [&] {
      return task && task->loaded ? failure_kind::render : failure_kind::load;
    };
    try {
      if (is_scene_name(input.source)) own_recipe = Recipe::for_scene(job_, input.source);
      const Recipe& recipe = own_recipe ? *own_recipe : recipe_.value();
      if (needs_nothing(job_, recipe, input)) return {Verb::skipped, number_};
      task.emplace(AssetTask{job_, recipe, input, loader_, renderers_, revisions_,
                             [this] { still_going(); }});
      const std::optional<Record> record = render_asset(*task);
      if (!record) return {Verb::skipped, number_};
      return {Verb::done, number_, {std::to_string(record->views), warning_of(*record)}};
    } catch (const GpuUnavailable& fault) {
      channel_.send_last(Verb::outage, fault.what());
    } catch (const GpuFault& fault) {
      channel_.send_last(Verb::fault, fault.what());
    } catch (const WriteError& error) {
      if (error.stops_everything()) channel_.send_last(Verb::fatal, error.what());
      return failed(failure_kind::write, error.what());
    } catch (const OtherRevision& error) {
      channel_.send_last(Verb::fatal, error.what());
    } catch (const NameTaken& error) {
      return failed(failure_kind::duplicate, error.what());
    } catch (const ForeignFile& error) {
      return failed(failure_kind::write, error.what());
    } catch (const std::bad_alloc&) {
      return failed(stage(), "there is not enough memory; use fewer --jobs or a smaller --size");
    } catch (const std::exception& error) {
      return failed(stage(), error.what());
    }
  }

  void still_going() {
    const Clock::time_point now = Clock::now();
    Clock::time_point due = next_sign_of_life_;
    if (now < due) return;
    const Seconds pause(std::min(job_.patience_seconds() / 10.0, 1.0));
    if (next_sign_of_life_.compare_exchange_strong(due,
                                                   now + duration_cast<Clock::duration>(pause))) {
      channel_.send({Verb::busy, number_});
    }
  }

  const Job& job_;
  const std::optional<Recipe>& recipe_;
  SupervisorLink& channel_;
  RendererPool& renderers_;
  RevisionGuard& revisions_;
  SceneLoader loader_;
  std::uint64_t number_ = 0;
  std::atomic<Clock::time_point> next_sign_of_life_;
};

/// A list such as `--device 0,0` starts several workers on one GPU.
int workers_on(int device, const Job& job) {
  return std::max(1, static_cast<int>(std::ranges::count(job.devices, device)));
}

}  // namespace

void run_worker(const Job& job, const WorkerPlace& place) {
  end_with_parent();
  SupervisorLink channel;
  try {
    const int cores = (tbb::info::default_concurrency() + place.workers - 1) / place.workers;
    const tbb::global_control share(tbb::global_control::max_allowed_parallelism, cores);
    std::optional<Recipe> recipe;
    if (!job.has_only_scenes()) recipe = Recipe::for_assets(job);

    const Processor processor = choose_processor(place.backend, place.device);
    if (!processor.warning.empty()) channel.send({Verb::warning, 0, {processor.warning}});
    std::unique_ptr<Renderer> first = make_renderer(processor);
    const bool on_gpu = first->on_gpu();
    // A thread that waits for the GPU leaves its core to another, which loads the next asset.
    if (on_gpu) sleep_while_waiting(*processor.gpu);
    const int jobs = job.options.jobs > 0 ? job.options.jobs
                     : on_gpu             ? cores + std::min(cores, 4)
                                          : cores;
    const int max_renderers =
        on_gpu ? gpu_renderers_for(free_gpu_memory(*processor.gpu), workers_on(*processor.gpu, job))
               : jobs;
    channel.send({Verb::ready,
                  static_cast<std::uint64_t>(jobs),
                  {describe(processor, *first), on_gpu ? std::to_string(*processor.gpu) : ""}});
    RendererPool renderers([=] { return make_renderer(processor); }, std::move(first),
                           std::min(jobs, max_renderers));

    RevisionGuard revisions(job.options.output);
    std::vector<std::jthread> threads;
    try {
      for (int i = 0; i < jobs; ++i) {
        threads.emplace_back(
            [&] { AssetThread(job, recipe, channel, renderers, revisions).run(); });
      }
    } catch (const std::system_error& error) {
      channel.send_last(Verb::fatal, fmt::format("cannot start {} threads: {}; use fewer --jobs",
                                                 jobs, error.what()));
    }
  } catch (const NoUsableGpu& error) {
    channel.send_last(Verb::no_gpu, error.reason);
  } catch (const std::exception& error) {
    channel.send_last(Verb::fatal, error.what());
  }
}

}  // namespace shadecast
