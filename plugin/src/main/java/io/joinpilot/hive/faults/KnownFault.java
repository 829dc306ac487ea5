package io.joinpilot.hive.faults;

import static io.joinpilot.hive.faults.Remedy.edit;
import static io.joinpilot.hive.faults.Remedy.leaveToHive;
import static io.joinpilot.hive.faults.Remedy.noMapJoin;
import static io.joinpilot.hive.faults.Remedy.notHashed;
import static io.joinpilot.hive.faults.Remedy.setting;
import static io.joinpilot.join.Engine.MR;
import static io.joinpilot.join.Engine.TEZ;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import java.util.Arrays;
import java.util.List;

/**
 * Every fault of Hive's that a change of join strategy can lead a statement into. A row gives its
 * test, its shape with the remedy, and the engines. docs/hive-faults.md has the versions.
 *
 * <p>Vendors patch Hive, so no version is compared: a shape probes for its fault where it can, and
 * otherwise its remedy is applied on every version.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum KnownFault {
  // Keys that a hash table and a shuffle compare differently.

  SIGNED_ZEROS(
      "KeyFaultsIT.zerosOfBothSignsMatch", Remedy.beforeConversion(SignedZeros::matchInKeys), TEZ),
  NAN_KEYS(
      "KeyFaultsIT.nanKeysMatchAsInHivesOwnPlan",
      leaveToHive(
          join -> join.nanKeysMayMeet() && join.hashesKeysAsObjects(),
          "a NaN key matches in a shuffle, and not in this join's hash table"),
      TEZ,
      MR),
  COMPLEX_KEYS_IN_MERGE_JOIN(
      "KeyFaultsIT.keysOfComplexTypes",
      leaveToHive(
          JoinShape::hasComplexKey,
          "a shuffle join on Tez loses rows or fails on keys of a complex type"),
      TEZ),
  COMPLEX_KEYS_IN_HASH_TABLE(
      "KeyFaultsIT.keysOfComplexTypes",
      noMapJoin(
          JoinShape::hasComplexKey,
          "Hive's hash tables are not sure to match keys of a complex type"),
      MR),
  TIMESTAMP_BESIDE_NULL_KEY(
      "KeyFaultsIT.theFirstSecondOf1970BesideANullKey", edit(TimestampKeys::hashNoNulls), MR),
  TIMESTAMP_BESIDE_MATCHING_NULL_KEY(
      "KeyFaultsIT.theFirstSecondOf1970BesideANullKey",
      noMapJoin(
          TimestampKeys::mustHashNulls,
          "this hash table fails on a timestamp key beside a NULL one"),
      TEZ,
      MR),
  DECIMAL_KEYS_OF_TWO_TYPES(
      "KeyFaultsIT.decimalKeysOfTwoScales",
      setting(MapJoins::mayRescaleDecimalKeys, "hive.vectorized.input.format.supports.enabled", ""),
      TEZ,
      MR),
  MIXED_BUCKETING_VERSIONS(
      "HivesOwnPlanIT.tablesOfTwoBucketingVersionsShuffle", edit(ShuffleJoins::hashAlike), TEZ, MR),

  BINARY_KEY_HASHED_WITH_ITS_BUFFER(
      "ShuffleFaultsIT.binaryKeysOfManyLengths", edit(ShuffleJoins::hashBinaryKeysAsText), TEZ, MR),

  RANGE_OF_A_RUNTIME_FILTER(
      "SameKeysIT.aFilterKeepsTextThatIsNotUtf8", edit(FilterRanges::keepOnlyForIntegers), TEZ),
  RANGE_CUT_TO_A_PARQUET_FILES_TYPE(
      "FilterIT.filesWrittenBeforeTheKeyWasWidenedKeepTheirRows",
      edit(FilterRanges::keepLongOnesFromParquet),
      TEZ),

  // Shuffle joins.
  ON_FILTER_UNDER_STREAMTABLE(
      "ShuffleFaultsIT.anOnFilterUnderStreamtable",
      edit(ShuffleJoins::keepOrderUnderOnFilters),
      MR),
  SHIFTED_COLUMNS_BETWEEN_JOBS(
      "ShuffleFaultsIT.aFilterBetweenTwoJoinsInJobsOfTheirOwn",
      edit(StageFiles::dropUndeclaredColumns),
      MR),
  CHAR_VALUES_BETWEEN_JOBS(
      "ShuffleFaultsIT.charKeysThatAreNotAsciiBetweenTwoJobs",
      edit(StageFiles::copyCharValues),
      MR),
  PRUNING_BETWEEN_UNIONS(
      "ShuffleFaultsIT.partitionPruningBetweenTwoUnions",
      edit(PruningEvents::dropBetweenUnions),
      TEZ),

  PRUNING_BY_TIMESTAMP_AND_NULL(
      "KeyFaultsIT.aPartitionOfTheFirstDayOf1970BesideANullKey",
      edit(PruningEvents::dropForTheFirstSecond),
      TEZ),

  /** HIVE-25721. */
  ON_FILTER_OF_UNUSED_INPUT(
      "OperatorFaultsIT.anOnFilterOfAnInputThatGivesNoColumn",
      edit(ShuffleJoins::padFilteredInputs),
      TEZ,
      MR),
  SKIPPED_SECOND_SHUFFLE(
      "OperatorFaultsIT.aWindowAfterARightJoin",
      setting(ShuffleJoins::maySkipNextShuffle, "hive.optimize.joinreducededuplication", false),
      TEZ),
  ANTI_JOIN_AMONG_OUTER_JOINS(
      "OperatorFaultsIT.anAntiJoinMergedWithAnOuterJoin",
      leaveToHive(
          join -> join.hasOuterJoinAmongSeveral() && join.has(JoinType.ANTI),
          "Hive gets an anti join wrong in some plans once it is merged with an outer join"),
      TEZ,
      MR),

  FULL_JOIN_BY_ROW_ORDER(
      "ShuffleFaultsIT.aFullJoinWithAnOnFilterGetsItsRowsInHivesOrder",
      leaveToHive(
          join -> join.mustKeepRowOrder,
          "it feeds a FULL OUTER join with an ON filter, whose result in Hive depends on the order of its rows"),
      TEZ,
      MR),

  // Map joins.

  /** HIVE-9038, HIVE-27138. */
  OUTER_JOIN_AMONG_SEVERAL(
      "RefusalsIT.aJoinOfThreeInputs",
      noMapJoin(
          JoinShape::hasOuterJoinAmongSeveral,
          "a map join of more than two inputs is not safe with an outer join among them"),
      TEZ),
  COMPLEX_VALUES(
      "OperatorFaultsIT.aColumnOfAComplexType",
      noMapJoin(
          join -> join.hasComplexValue() && !HiveFeatures.mapJoinCarriesComplexValues(),
          "this Hive's vectorized map join fails on a column of a complex type"),
      TEZ),
  /** HIVE-22120. */
  REPEATED_KEY_UNDER_ON_FILTER(
      "OperatorFaultsIT.anOnFilterOverOneRepeatedKey",
      setting(
          MapJoins::filterTheirPreservedSideUnsafely,
          "hive.vectorized.execution.mapjoin.native.enabled",
          false),
      TEZ),
  NULL_STRING_KEY_IN_ANTI_JOIN(
      "OperatorFaultsIT.anAntiJoinKeepsNullStrings",
      setting(
          MapJoins::includeAntiJoinOnText,
          "hive.vectorized.execution.mapjoin.native.multikey.only.enabled",
          true),
      TEZ),
  BATCH_FORWARDED_TWICE(
      "OperatorFaultsIT.aRepeatedKeyWithTwoMatchesBeforeAnotherMapJoin",
      edit(MapJoins::shieldRepeatedBatches),
      TEZ),
  SCAN_STRAIGHT_INTO_A_HASHED_MAP_JOIN(
      "OperatorFaultsIT.aMapJoinOfAnUnfilteredScanIsHashed", edit(MapJoins::keepScansApart), TEZ),
  /** HIVE-28532. */
  HASH_TABLE_SHARED_BY_JOIN_TYPES(
      "OperatorFaultsIT.oneTableHashedForJoinsOfTwoTypes",
      setting(MapJoins::exist, "hive.optimize.shared.work.mapjoin.cache.reuse", false),
      TEZ),
  /** HIVE-29598. */
  SCRATCH_COLUMN_IN_OUTER_JOIN(
      "OperatorFaultsIT.anExpressionBeforeAnOuterMapJoin",
      setting(MapJoins::includeOuterJoin, "hive.vectorized.reuse.scratch.columns", false),
      TEZ),
  /** HIVE-29682. */
  HYBRID_HASH_TABLE_SPILL(
      "HashTableFaultsIT.aLargeBroadcastOfDecimals", edit(MapJoins::neverSpill), TEZ),
  /** HIVE-30079. */
  HASH_TABLE_SIZED_BY_STATISTICS(
      "HashTableFaultsIT.statisticsThatAreFarTooHigh",
      Remedy.afterAnalysis(MapJoins::sizeForTheirRows),
      TEZ),

  // The tasks that run the steps after a join.

  NO_TASK_FOR_NO_PARTITION(
      "TaskFaultsIT.aTableWithNoPartitionToRead",
      Remedy.notStreamed(
          Tasks::scanNoPartition,
          "it reads no partition, so no task would run the steps after the join"),
      TEZ),
  CARTESIAN_EDGE(
      "TaskFaultsIT.aCartesianEdgeFromASideWithNoRow",
      setting(Tasks::mustSeeBothSidesWhole, HiveKeys.CARTESIAN_EDGE, false),
      TEZ),
  FILES_OF_MANY_MAPPERS(
      "TaskFaultsIT.moreFilesThanAJobMayCreate",
      Remedy.notStreamed(
          Writers::mayCreateTooManyFiles,
          "its mappers could create more files than hive.exec.max.created.files"),
      MR),
  TRANSACTION_OF_MANY_TASKS(
      "TaskFaultsIT.moreWritersThanATransactionMayHave",
      Remedy.notStreamed(
          Writers::areTooManyForATransaction,
          "it would take over 4,096 tasks, more than this Hive lets write a transactional table"),
      TEZ,
      MR),
  DYNAMIC_PARTITIONS_OF_ONE_TASK(
      "TaskFaultsIT.moreDynamicPartitionsThanOneTaskMayWrite",
      edit(Writers::letOneWriteAllPartitions),
      TEZ,
      MR),
  TASKS_SKIPPED_AFTER_A_LIMIT(
      "LlapIT.aLimitInOneBranchEndsNoTaskOfAnother",
      Remedy.afterAnalysis(Tasks::liftLimitsBesideOtherBranches),
      TEZ),

  // Readers: MapReduce has the local task, a mapper's, and a vectorized one for what streams.

  /** HIVE-29080. */
  DECIMAL_PARTITION_COLUMN(
      "ReaderFaultsIT.aDecimalPartitionColumn",
      setting(
          Readers::readDecimalPartitionColumn, "hive.vectorized.input.format.supports.enabled", ""),
      TEZ,
      MR),
  PARTITION_VALUE_IN_VECTORIZED_READER(
      "DefaultsIT.aPartitionValueThatIsNotAscii",
      setting(Readers::readOddPartitionValue, HiveKeys.VECTORIZED, false),
      MR),
  COMPLEX_COLUMNS_IN_VECTORIZED_READER(
      "ReaderFaultsIT.anArrayThatAParquetFileLacks",
      setting(Readers::readComplexParquetColumn, "hive.vectorized.complex.types.enabled", false),
      MR),
  TEXT_PROPERTIES_IN_VECTORIZED_READER(
      "ReaderFaultsIT.textInAnotherEncodingOrWithAnOlderDelimiter",
      setting(Readers::readUnusualText, "hive.vectorized.use.vector.serde.deserialize", false),
      TEZ,
      MR),
  TABLE_PROPERTIES_IN_COMBINED_SPLITS(
      "ReaderFaultsIT.headersFootersAndRecordDelimiters", edit(Readers::honourTableProperties), MR),
  FOOTER_IN_MAPPER(
      "ReaderFaultsIT.headersFootersAndRecordDelimiters",
      leaveToHive(
          Readers::mappersMayMisreadFooter, "mappers do not always skip a text file's footer"),
      MR),
  SAMPLE_BESIDE_TABLE_PROPERTIES(
      "ReaderFaultsIT.aSampleJoinedToTextWithAHeader",
      leaveToHive(
          Readers::needTwoInputFormats,
          "one job cannot both sample a table and honour another's text properties"),
      MR),
  EMPTY_FILE_BESIDE_TABLE_PROPERTIES(
      "ReaderFaultsIT.anEmptySequenceFile",
      leaveToHive(
          Readers::mayOpenAnEmptyFile,
          "a job that honours one table's text properties fails on an empty file of another's SequenceFile or RCFile"),
      MR),
  HEADER_IN_EACH_SPLIT(
      "ReaderFaultsIT.aHeaderInAFileOfSeveralBlocks", edit(Readers::hashWholeFiles), MR),
  SUBFOLDERS(
      "ReaderFaultsIT.aTableWithSubfolders",
      // Combined splits pass over them, where every other reader would fail.
      setting(
          plan -> true,
          "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
          true),
      MR),
  SUBFOLDERS_OF_ORC_TABLES(
      "ReaderFaultsIT.anOrcTableWithTheSubfoldersOfAUnion",
      edit(OrcSubfolders::readInMappersToo),
      MR),
  FILTER_OF_ANOTHER_ALIAS(
      "ReaderFaultsIT.aTableJoinedToItself", edit(Readers::keepFiltersApart), MR),
  ORC_PARTITION_IN_ANOTHER_FORMATS_TABLE(
      "ReaderFaultsIT.anOrcPartitionInATextTable",
      Remedy.afterAnalysis(OrcPartitions::readAsInAnOrcTable),
      TEZ,
      MR),
  PARQUET_PARTITION_WITH_OLDER_COLUMNS(
      "ReaderFaultsIT.aParquetPartitionWithOlderColumnsThanItsTable",
      Remedy.afterAnalysis(AlteredPartitions::readParquetWithTheTablesColumns),
      TEZ,
      MR),
  AVRO_PARTITION_WITH_AN_OLDER_SCHEMA(
      "ReaderFaultsIT.anAvroPartitionWithAnOlderSchemaThanItsFiles",
      edit(AlteredPartitions::readAvroWithTheTablesSchema),
      MR),
  PARTITIONS_TIMESTAMP_FORMATS_IN_LOCAL_TASK(
      "ReaderFaultsIT.aPartitionWithItsOwnFormatOfTimestamps",
      notHashed(
          LocalTask::missesAPartitionsTimestampFormats,
          "the local task that builds a hash table ignores a partition's own timestamp.formats"),
      MR),
  TRANSACTIONAL_TABLE_TWICE_IN_A_JOB(
      "TransactionsIT.aTableThatOneJobWouldReadTwice",
      leaveToHive(
          Readers::shareATransactionalFolder,
          "a job that reads a transactional table twice does not know which of its writes are committed"),
      MR),
  SHARED_FOLDER(
      "ReaderFaultsIT.aTableInsideAnothersFolder",
      leaveToHive(
          Readers::shareAFolder, "one job cannot tell apart two inputs that share a folder"),
      MR),
  SAMPLE_IN_LOCAL_TASK(
      "RefusalsIT.whatTheLocalTaskWouldMisread",
      notHashed(
          input -> input.sampled, "the local task that builds a hash table ignores TABLESAMPLE"),
      MR),
  VIRTUAL_COLUMN_IN_LOCAL_TASK(
      "RefusalsIT.whatTheLocalTaskWouldMisread",
      notHashed(
          LocalTask::lacksAColumn,
          "the local task that builds a hash table has no ROW__ID or file name"),
      MR),
  TASK_CONTEXT_IN_LOCAL_TASK(
      "ReaderFaultsIT.aFunctionThatNeedsItsTask",
      notHashed(
          LocalTask::lacksATasksContext,
          "a script or function in it would run on the server, without a task's settings"),
      MR),
  LOCAL_TASK_IN_CHILD_JVM(
      "ChildLocalTaskIT.aBroadcastAndItsGuard", edit(LocalTask::runWhereItCan), MR),
  SKEW_OPTIMIZER(
      "FieldCasesIT.skewedAndParallelStagesAreEachLoggedOnce",
      setting(plan -> plan.choseWhatIsHashed || plan.hasOurStages, HiveKeys.SKEW_JOIN, false),
      MR);

  /** The integration test that shows it, as {@code Class.method}. */
  public final String test;

  final Remedy remedy;
  final List<Engine> engines;

  KnownFault(String test, Remedy remedy, Engine... engines) {
    this.test = test;
    this.remedy = remedy;
    this.engines = Arrays.asList(engines);
  }
}
