#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"

namespace cogtraj {

// The rows of a model's parameter table (R/parameters-table.R), which alone says where each
// parameter is. Classes and outcomes count from zero.
struct ParameterTable {
  static constexpr Index kShared = -1;

  struct Row {
    std::string block;
    Index latent_class;
    Index outcome;
  };
  std::vector<Row> rows;

  Index size() const { return static_cast<Index>(rows.size()); }

  // Where a class's parameters of a block start, be they its own or shared. They are adjacent. A
  // block with none is put at the end. An outcome of kShared stands for all of them.
  Index first(std::string_view block, Index latent_class = 0, Index outcome = 0) const {
    return std::find_if(rows.begin(), rows.end(), Among{block, latent_class, outcome}) -
           rows.begin();
  }
  Index count(std::string_view block, Index latent_class = 0, Index outcome = 0) const {
    return std::count_if(rows.begin(), rows.end(), Among{block, latent_class, outcome});
  }

  std::vector<Index> positions(std::string_view block, Index latent_class, Index outcome) const {
    std::vector<Index> found;
    for (Index row = 0; row < size(); ++row) {
      if (Among{block, latent_class, outcome}(rows[row])) found.push_back(row);
    }
    return found;
  }

  // The table of the same model with fewer classes.
  ParameterTable with_classes(Index classes) const {
    ParameterTable fewer;
    for (const Row& row : rows) {
      if (row.latent_class < classes) fewer.rows.push_back(row);
    }
    return fewer;
  }

 private:
  struct Among {
    std::string_view block;
    Index latent_class;
    Index outcome;

    bool operator()(const Row& row) const {
      return (row.latent_class == kShared || row.latent_class == latent_class) &&
             (outcome == kShared || row.outcome == kShared || row.outcome == outcome) &&
             row.block == block;
    }
  };
};

}  // namespace cogtraj
