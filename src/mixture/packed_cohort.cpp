#include "mixture/packed_cohort.h"

#include <algorithm>
#include <utility>

#include "core/rotation.h"
#include "mixture/factoring.h"

namespace cogtraj::mixture {

namespace {

constexpr Index kBlocksPerPackingTask = 16;

class Packer {
 public:
  Packer(const Design& design, const Vector& outcome, const Shape& shape, const Scaling& scaling,
         TaskRunner& runner)
      : design_(design),
        outcome_(outcome),
        shape_(shape),
        scaling_(scaling),
        span_(std::max(design.span.cols(), kUsualSpan)),
        factoring_(factor_design(design, span_, runner)),
        basis_(static_cast<Index>(factoring_.basis.size())) {}

  // Sizes everything, and leaves the slots at zero.
  PackedCohort lay_out() const {
    PackedCohort cohort;
    cohort.people = design_.layout.people();
    cohort.span = span_;
    cohort.basis = basis_;
    cohort.first_multiple = factoring_.first_multiple;
    Index next_slot = 0;
    for (Index first = 0; first < cohort.people; first += kLanes) {
      cohort.blocks.push_back(lay_out_block(first, next_slot));
    }
    cohort.slots = LaneArray(next_slot);
    add_maps(cohort);
    return cohort;
  }

  void fill(Index person, PackedCohort& cohort, Matrix& rows) const {
    const Block& block = cohort.blocks[person / kLanes];
    Writer write{&cohort.slots[block.first_slot], person % kLanes};
    write(design_.weights[person]);
    for (Index j = 0; j < shape_.predictors; ++j) {
      write(design_.membership.row(person).dot(scaling_.membership_inverse.col(j)));
    }
    for (const Index j : factoring_.order) write(factoring_.multipliers(person, j));
    for (const Segment& segment : block.segments) {
      const Index visits = gather(person, segment.level, rows);
      fill_segment(rows.topRows(visits), Writer{&cohort.slots[segment.first_slot], write.lane});
    }
  }

 private:
  struct Writer {
    Lanes* next;
    Index lane;
    void operator()(double value) { (next++)->person[lane] = value; }
  };

  Block lay_out_block(Index first_person, Index& next_slot) const {
    const CohortLayout& layout = design_.layout;
    IntVector most = IntVector::Zero(shape_.levels);
    IntVector visits(shape_.levels);
    for (Index i = first_person; i < std::min(first_person + kLanes, layout.people()); ++i) {
      visits.setZero();
      for (Index row = layout.first_row(i); row < layout.first_row(i + 1); ++row) {
        ++visits[design_.level[row]];
      }
      most = most.cwiseMax(visits);
    }
    Block block{next_slot, {}};
    next_slot += Block::kPredictors + shape_.predictors + design_.columns.size();
    for (Index level = 0; level < shape_.levels; ++level) {
      const Index rows = std::min<Index>(most[level], basis_);
      if (rows == 0) continue;
      block.segments.push_back({level, rows, next_slot});
      next_slot +=
          Segment::kGram + triangle_size(span_) + rows * (basis_ + 2) - triangle_size(rows);
    }
    return block;
  }

  void add_maps(PackedCohort& cohort) const {
    const Index columns = design_.columns.size();
    cohort.origin.resize(columns);
    cohort.shared_map.resize(columns, shape_.shared);
    for (Index j = 0; j < columns; ++j) {
      const Index source = factoring_.order[j];
      cohort.origin[j] = scaling_.least_squares(source, 0) / scaling_.units[0];
      cohort.shared_map.row(j) = scaling_.fixed_inverse.row(source).tail(shape_.shared);
    }
    cohort.span_root.setZero(span_, span_);
    cohort.span_root.topLeftCorner(design_.span.cols(), design_.span.cols()) = scaling_.span_root;
    cohort.mean_map.setZero(span_, shape_.own);
    for (Index j = 0; j < shape_.own; ++j) {
      cohort.mean_map += cohort.span_root.col(design_.own_in_span[j]) *
                         scaling_.fixed_inverse.row(j).head(shape_.own);
    }
  }

  // Copies one person's visits at one level into `rows`, with the outcome last, and counts them.
  Index gather(Index person, Index level, Matrix& rows) const {
    const CohortLayout& layout = design_.layout;
    if (rows.rows() < layout.visits(person)) rows.resize(layout.visits(person), basis_ + 1);
    Index visit = 0;
    for (Index row = layout.first_row(person); row < layout.first_row(person + 1); ++row) {
      if (design_.level[row] != level) continue;
      for (Index j = 0; j < span_; ++j) rows(visit, j) = 0;
      for (Index j = 0; j < design_.span.cols(); ++j) {
        for (Index i = 0; i <= j; ++i) {
          rows(visit, j) += design_.span(row, i) * scaling_.span_inverse(i, j);
        }
      }
      for (Index j = span_; j < basis_; ++j) rows(visit, j) = factoring_.basis[j][row];
      rows(visit++, basis_) = outcome_[row] / scaling_.units[0];
    }
    return visit;
  }

  void fill_segment(Eigen::Ref<Matrix> rows, Writer write) const {
    triangularise(rows, basis_);
    const Index kept = std::min(rows.rows(), basis_);
    write(static_cast<double>(rows.rows()));
    write(rows.col(basis_).tail(rows.rows() - kept).squaredNorm());
    for (Index i = 0; i < span_; ++i) {
      for (Index j = 0; j <= i; ++j) write(rows.col(i).head(kept).dot(rows.col(j).head(kept)));
    }
    for (Index row = 0; row < kept; ++row) {
      write(rows(row, basis_));
      for (Index j = row; j < basis_; ++j) write(rows(row, j));
    }
  }

  const Design& design_;
  const Vector& outcome_;
  const Shape& shape_;
  const Scaling& scaling_;
  const Index span_;
  const Factoring factoring_;
  const Index basis_;
};

}  // namespace

PackedCohort pack_cohort(const Design& design, const Vector& outcome, const Shape& shape,
                         const Scaling& scaling, std::shared_ptr<const PackedEvents> events,
                         TaskRunner& runner) {
  const Packer packer(design, outcome, shape, scaling, runner);
  PackedCohort cohort = packer.lay_out();
  cohort.events = std::move(events);
  runner.for_each_range(cohort.people, kBlocksPerPackingTask * kLanes, [&](Index first, Index end) {
    Matrix rows;
    for (Index i = first; i < end; ++i) {
      runner.checkpoint();
      packer.fill(i, cohort, rows);
    }
  });
  return cohort;
}

}  // namespace cogtraj::mixture
