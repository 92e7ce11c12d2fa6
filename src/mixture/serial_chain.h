#pragma once

#include "mixture/effects_posterior.h"
#include "mixture/latent_score.h"
#include "mixture/panel.h"

namespace cogtraj::mixture {

template <class P>
struct PathScore : LatentScore<P> {
  // The posterior of the random part.
  P path, path_variance;
  // What a sweep found: the next factor, and the two terms of Cavity.
  P next_precision, next_shift, exponent, square;
};

// A standard serial part w along the scores of a group of outcomes, each of which has its own
// multiple of it. A Kalman filter integrates it out in one pass, and a smoother finds its posterior
// in another. Both carry every mean as a constant less a row times the columns' coefficients.
template <class P>
class SerialChain {
 public:
  using Scores = Panel<P, PathScore<P>>;

  COGTRAJ_INLINE SerialChain(const LatentPass& pass, Index most_visits,
                             EffectsPosterior<P>& posterior)
      : layout_(pass.model.layout),
        decays_(pass.shape.decays > 0),
        posterior_(posterior),
        width_(posterior.width),
        steps_(pass.shape.serials > 0 ? layout_.panel * most_visits : 0),
        rows_(2 * width_ * static_cast<Index>(steps_.size()) + 1),
        work_(4 * width_ + 1) {}

  // Adds to the factor of the group that starts at this outcome. Returns twice the log of a
  // constant that is left over, but for what goes into `squares`.
  COGTRAJ_INLINE P filter(const Scores& panel, Index first, LogProduct<P>& squares) {
    const Index group = (first - panel.first) * layout_.columns;
    const double rate = std::exp(panel.values[layout_.log_decay(first)]);
    P mean = 0.0, variance = decays_ ? 1.0 : 0.0, constant = 0.0;
    P* const row = work_.data();
    std::fill_n(row, width_, P(0.0));
    for (Index v = 0; v < panel.pack.visits; ++v) {
      for (Index m = first; m < first + layout_.chain; ++m) {
        const Index number = (m - panel.first) * panel.pack.visits + v;
        Step& step = steps_[number];
        const P gap = m == first ? panel.pack.gap(v) : P(0.0);
        step.decay = decays_ ? min(rate * gap, P(100.0)) : P(0.0);
        step.carried = decays_ ? exp(-step.decay) : P(1.0);
        step.mean = mean * step.carried;
        step.variance =
            decays_ ? 1.0 + step.carried * step.carried * (variance - 1.0) : variance + gap;

        const LatentScore<P>& at = panel.score(m, v);
        const double sd = panel.values[layout_.serial_sd(m)];
        const P gain = sd * step.variance, centre = sd * step.mean;
        step.kept = 1.0 / (1.0 + at.precision * sd * gain);
        step.precision = step.kept * at.precision;
        step.shift = step.kept * (at.shift - at.precision * centre);
        squares.times(step.kept);
        constant += step.shift * centre + step.kept * at.shift * (centre + at.shift * sd * gain);

        P* const predicted = predicted_row(number);
        P* const novel = predicted + width_;
        for (Index i = 0; i < width_; ++i)
          predicted[i] = row[i] * step.carried, novel[i] = -sd * predicted[i];
        for (Index j = 0; j < layout_.columns; ++j)
          novel[(m - first) * layout_.columns + j] += panel.pack.columns(v)[j];
        for (Index i = 0; i < width_; ++i) {
          const P weighted = step.precision * novel[i];
          posterior_.shift(group)[i] += step.shift * novel[i];
          for (Index j = 0; j <= i; ++j) posterior_.precision(group + i)[j] += weighted * novel[j];
          row[i] = predicted[i] + gain * weighted;
        }
        mean = step.mean + gain * step.shift;
        variance = step.variance * step.kept;
      }
    }
    return constant;
  }

  // Finds the paths of that group's scores, and may add the gradient in its SDs and rate.
  COGTRAJ_INLINE void smooth(const Scores& panel, Index first, bool with_gradient) {
    const Index group = (first - panel.first) * layout_.columns;
    // The slope and curvature, in the mean of w at a score, of the log density from there on.
    P slope = 0.0, curvature = 0.0, carried = 0.0;
    P* const row = work_.data();
    P* const path_row = row + width_;
    P* const on_path = path_row + width_;
    P* const on_slope = on_path + width_;
    std::fill_n(row, width_, P(0.0));
    const P* const effects = posterior_.mean(group);
    for (Index v = panel.pack.visits - 1; v >= 0; --v) {
      for (Index m = first + layout_.chain - 1; m >= first; --m) {
        const Index number = (m - panel.first) * panel.pack.visits + v;
        const Step& step = steps_[number];
        const P* const predicted = predicted_row(number);
        const P* const novel = predicted + width_;
        const double sd = panel.values[layout_.serial_sd(m)];
        carried *= step.kept;
        slope = sd * step.shift + carried * slope;
        curvature = sd * sd * step.precision + carried * carried * curvature;
        for (Index i = 0; i < width_; ++i) {
          row[i] = sd * step.precision * novel[i] + carried * row[i];
          path_row[i] = novel[i] - sd * step.variance * row[i];
        }
        carried = step.carried;
        for (Index i = 0; i < width_; ++i)
          on_path[i] = dot(posterior_.covariance(group + i), path_row, width_);
        const P variance = step.variance * (1.0 - step.variance * curvature);
        PathScore<P>& at = panel.score(m, v);
        at.path = sd * (step.mean + step.variance * slope) + dot(path_row, effects, width_);
        at.path_variance = sd * sd * variance + dot(path_row, on_path, width_);
        if (!with_gradient) continue;

        const P mean_slope = slope - dot(row, effects, width_);
        const P mean_before = step.mean - dot(predicted, effects, width_);
        const P overlap = sd * variance - dot(on_path, predicted, width_) -
                          step.variance * dot(on_path, row, width_);
        panel.gradient.add(
            layout_.serial_sd(m),
            (at.shift - at.precision * at.path) * (mean_before + step.variance * mean_slope) -
                at.precision * overlap);
        if (!decays_ || m > first) continue;
        for (Index i = 0; i < width_; ++i)
          on_slope[i] = dot(posterior_.covariance(group + i), row, width_);
        const P on_mean = mean_slope * mean_before + dot(on_slope, predicted, width_);
        const P on_variance = mean_slope * mean_slope + dot(on_slope, row, width_) - curvature;
        panel.gradient.add(layout_.log_decay(m),
                           -step.decay * (on_mean + on_variance * (step.variance - 1.0)));
      }
    }
  }

 private:
  struct Step {
    // The share of w that is `carried` from the last score is exp(-decay).
    P decay, carried;
    // Of w, given the earlier scores.
    P mean, variance;
    // The share of that variance which this score leaves, and its factor with w integrated out.
    P kept, precision, shift;
  };

  // The row of a step's mean. It is followed by the score's columns less what that row predicts.
  COGTRAJ_INLINE P* predicted_row(Index number) { return &rows_[2 * width_ * number]; }

  const ExpansionLayout& layout_;
  const bool decays_;
  EffectsPosterior<P>& posterior_;
  const Index width_;
  AlignedArray<Step> steps_;
  AlignedArray<P> rows_, work_;
};

}  // namespace cogtraj::mixture
