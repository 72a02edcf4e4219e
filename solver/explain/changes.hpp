// Making, undoing and wording the edits that let a task in.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "waypost/explain.hpp"

namespace waypost::reasons {

using Changes = std::vector<Change>;

/// Holds the changes to one vehicle and to tasks in force while it lives. Those to relations and to
/// the fleet play no part in one route, and are left out.
class TrialEdit {
 public:
  TrialEdit(Problem& problem, int vehicle, const Changes& changes);
  TrialEdit(const TrialEdit&) = delete;
  TrialEdit& operator=(const TrialEdit&) = delete;
  ~TrialEdit();

 private:
  Problem& problem_;
  Vehicle& vehicle_;
  const Changes& changes_;
  Skills skills_;
  std::vector<Break> breaks_;
};

/// The rule that makes the change necessary.
ReasonCode rule_behind(const Problem& problem, const Change& change);

/// For Change::text.
std::string wording(const Problem& problem, const Change& change);

/// `route` with the job or shipment that begins at `task` put in. The positions are in the result.
/// A task goes behind a reload that stood at its position.
Route with_order(const Problem& problem, Route route, int task, int position,
                 int delivery_position);

}  // namespace waypost::reasons
