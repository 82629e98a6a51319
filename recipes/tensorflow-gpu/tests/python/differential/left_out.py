"""The ops that the suite ought to cover and does not, by reason."""

LEFT_OUT = {
    "They read or write files, or call a service.": (
        "GenerateVocabRemapping MatchingFiles ReadFile RegisterDatasetV2 SnapshotChunkDataset SnapshotDataset "
        "SnapshotDatasetV2"
    ),
    "They compute nothing, but hold a graph together. The traced entries run several, which are not counted there.": (
        "BatchFunction ControlTrigger Copy DebugGradientIdentity Enter Exit FakeParam MapDefun ParallelConcat "
        "PartitionedCall SymbolicGradient"
    ),
    "Current graphs can no longer hold them, or the op whose gradient they are.": (
        "BatchNormWithGlobalNormalizationGrad SelfAdjointEig TopK"
    ),
    "tf.data makes a later version of the op, or uses it only in its own tests and rewrites.": (
        "AssertPrevDataset BatchDataset CacheDataset ComputeBatchSize DatasetToGraph ShuffleDataset"
    ),
    "The result is approximate, or tells of the machine or of this build's graphs.": (
        "ApproxTopK CheckPinned DatasetFingerprint"
    ),
    "No entry is written yet.": "ParseExampleDataset ParseExampleDatasetV2 SdcaOptimizer SparseCrossHashed",
    "It is an example that returns a fixed string.": "Fact",
}
