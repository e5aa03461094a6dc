export const MPIRUN = ['mpirun', '-np', '{ranks}'];

/** Defaults for ranks that share one node. Other MPI libraries ignore them. */
export const ONE_NODE_MPI = {
  // This skips a second of probing for networks, and keeps Open MPI off them.
  OMPI_MCA_pml: 'ob1',
  OMPI_MCA_btl: 'self,sm,vader',
  // UCX is not used on one node, yet spends a third of a second hooking into memory calls as it loads.
  UCX_MEM_MMAP_HOOK_MODE: 'none',
  // Several launches share the node, and whoever placed them there does the counting.
  OMPI_MCA_hwloc_base_binding_policy: 'none',
  OMPI_MCA_rmaps_base_oversubscribe: '1',
  PRTE_MCA_hwloc_default_binding_policy: 'none',
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe',
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
};

/** A lone rank needs no shared memory, and would leave its segment behind in /dev/shm if it aborted. */
export const ONE_RANK_MPI = { OMPI_MCA_btl: 'self' };
