// Running a command as one of several MPI ranks. docs/clusters.md describes it.
#pragma once

#include <string>

#include "apps/support/pipeline.hpp"
#include "solver/cluster/cluster.hpp"
#include "waypost/exact.hpp"

namespace waypost::app {

/// Null unless mpirun started several ranks. Throws InputError if it did and this build has no MPI.
Cluster* join_cluster();

/// The ranks of one machine take the listed GPUs in turn, one each.
void keep_own_gpu(const Cluster& cluster, SolveOptions& options);

/// A digest of the file that every rank reads. Throws InputError unless it is a regular file.
std::size_t fingerprint_of(const std::string& input);

/// The files of a command. All ranks but 0 are left with none to write.
struct RankFiles {
  const std::string& input;
  std::string& output;
  std::string& plot;
};

/// Under mpirun, these two give the order a solver that works with the other ranks. It returns on
/// rank 0 alone, and ends the process on the others. Otherwise they change nothing.
void share_search(Order& order, const RankFiles& files);
void share_proof(Order& order, const ExactOptions& options, const RankFiles& files);

}  // namespace waypost::app
