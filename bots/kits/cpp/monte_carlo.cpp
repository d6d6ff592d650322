// Tries each legal card in many deals that fit what it knows, and plays the one that costs least.
#include <array>
#include <chrono>

#include "arena.hpp"

using namespace arena;

class MonteCarlo : public Player {
public:
    Card lead(const Cards& legal) override {
        using Clock = std::chrono::steady_clock;
        const auto deadline = Clock::now() + std::chrono::duration<double>(time_left().value_or(1e9) / 40);
        std::array<double, 52> costs{};
        for (int deal = 0; deal < deals && legal.size() > 1; ++deal) {
            const Round world = sample();  // every card is tried in the same deals, so that luck cancels out
            for (Card card : legal) {
                Round trial = world;
                trial.play(card);
                costs[card.number()] += cost(trial.play_out());
            }
            if (Clock::now() > deadline) break;
        }
        return lowest(legal, [&](Card card) { return costs[card.number()]; });
    }

    Card follow(const Cards& /*trick*/, const Cards& legal) override { return lead(legal); }

private:
    static constexpr int deals = 1000;

    // From the table's mean, so that a moon counts in our favour.
    double cost(const BySeat<int>& points) const {
        return points[seat()] - (points[0] + points[1] + points[2] + points[3]) / 4.0;
    }
};

int main(int argc, char** argv) { return run<MonteCarlo>(argc, argv); }
