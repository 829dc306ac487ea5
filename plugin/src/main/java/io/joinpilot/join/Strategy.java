package io.joinpilot.join;

/** How a join runs. */
public enum Strategy {
  MAP,
  BUCKET_MAP,
  SORT_MERGE_BUCKET,
  PARTITIONED_HASH,
  SHUFFLE,
  CONDITIONAL
}
