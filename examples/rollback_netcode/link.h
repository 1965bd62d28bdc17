// A simulated network link, which delays, reorders and loses what it is given.
#pragma once

#include <map>
#include <random>
#include <utility>
#include <vector>

namespace netcode {

struct Weather {
  int least_delay = 3;  // In frames.
  int jitter = 4;
  int loss_percent = 20;
  unsigned seed = 1;
};

template <class Message>
class Link {
 public:
  Link(const Weather& weather, unsigned number)
      : weather_(weather), random_(100 * weather.seed + number) {}

  void send(int now, Message message) {
    if (below(100) < weather_.loss_percent) return;
    flying_.emplace(now + weather_.least_delay + below(weather_.jitter + 1), std::move(message));
  }

  std::vector<Message> receive(int now) {
    std::vector<Message> arrived;
    while (!flying_.empty() && flying_.begin()->first <= now) {
      arrived.push_back(std::move(flying_.extract(flying_.begin()).mapped()));
    }
    return arrived;
  }

 private:
  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

  Weather weather_;
  std::mt19937 random_;
  std::multimap<int, Message> flying_;  // By the frame of arrival.
};

}  // namespace netcode
