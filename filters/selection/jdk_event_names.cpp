#include "filters/selection/jdk_event_names.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace jfr::filters {

std::vector<std::string> jdk_event_names() {
  constexpr const char* simple_names =
      "ActiveRecording ActiveSetting AllocationRequiringGC BiasedLockClassRevocation BiasedLockRevocation "
      "BiasedLockSelfRevocation BooleanFlag BooleanFlagChanged CPUInformation CPULoad CPUTimeSample "
      "CPUTimeSamplesLost CPUTimeStampCounter ClassDefine ClassLoad ClassLoaderStatistics ClassLoadingStatistics "
      "ClassRedefinition ClassUnload CodeCacheConfiguration CodeCacheFull CodeCacheStatistics "
      "CodeSweeperConfiguration CodeSweeperStatistics Compilation CompilationFailure CompilerConfiguration "
      "CompilerInlining CompilerPhase CompilerQueueUtilization CompilerStatistics ConcurrentModeFailure "
      "ContainerCPUThrottling ContainerCPUUsage ContainerConfiguration ContainerIOUsage ContainerMemoryUsage "
      "ContinuationFreeze ContinuationFreezeFast ContinuationFreezeSlow ContinuationThaw ContinuationThawFast "
      "ContinuationThawSlow DataLoss Deoptimization DeprecatedInvocation Deserialization DirectBufferStatistics "
      "DoubleFlag DoubleFlagChanged DumpReason EvacuationFailed EvacuationInformation ExceptionStatistics "
      "ExecuteVMOperation ExecutionSample ExecutionSampling FileForce FileRead FileWrite FinalizerStatistics Flush "
      "G1AdaptiveIHOP G1BasicIHOP G1EvacuationOldStatistics G1EvacuationYoungStatistics G1GarbageCollection "
      "G1HeapRegionInformation G1HeapRegionTypeChange G1HeapSummary G1MMU GCCPUTime GCConfiguration "
      "GCHeapConfiguration GCHeapMemoryPoolUsage GCHeapMemoryUsage GCHeapSummary GCLocker GCPhaseConcurrent "
      "GCPhaseConcurrentLevel1 GCPhaseConcurrentLevel2 GCPhaseParallel GCPhasePause GCPhasePauseLevel1 "
      "GCPhasePauseLevel2 GCPhasePauseLevel3 GCPhasePauseLevel4 GCReferenceStatistics GCSurvivorConfiguration "
      "GCTLABConfiguration GarbageCollection HeapDump InitialEnvironmentVariable InitialSecurityProperty "
      "InitialSystemProperty IntFlag IntFlagChanged JITRestart JVMInformation JavaAgent JavaErrorThrow "
      "JavaExceptionThrow JavaMonitorDeflate JavaMonitorEnter JavaMonitorInflate JavaMonitorNotify "
      "JavaMonitorStatistics JavaMonitorWait JavaThreadStatistics LoaderConstraintsTableStatistics LongFlag "
      "LongFlagChanged MetaspaceAllocationFailure MetaspaceChunkFreeListSummary MetaspaceGCThreshold MetaspaceOOM "
      "MetaspaceSummary MethodTiming MethodTrace ModuleExport ModuleRequire NativeAgent NativeLibrary "
      "NativeLibraryLoad NativeLibraryUnload NativeMemoryUsage NativeMemoryUsageTotal NativeMethodSample "
      "NetworkUtilization OSInformation ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB ObjectAllocationSample "
      "ObjectCount ObjectCountAfterGC OldGarbageCollection OldObjectSample PSHeapSummary "
      "ParallelOldGarbageCollection PhysicalMemory PlaceholderTableStatistics ProcessStart PromoteObjectInNewPLAB "
      "PromoteObjectOutsidePLAB PromotionFailed ProtectionDomainCacheTableStatistics RedefineClasses "
      "ReservedStackActivation ResidentSetSize RetransformClasses SafepointBegin SafepointCleanup "
      "SafepointCleanupTask SafepointEnd SafepointLatency SafepointStateSynchronization SafepointWaitBlocked "
      "SecurityPropertyModification SecurityProviderService SerializationMisdeclaration "
      "ShenandoahEvacuationInformation ShenandoahHeapRegionInformation ShenandoahHeapRegionStateChange Shutdown "
      "SocketRead SocketWrite StringFlag StringFlagChanged StringTableStatistics SwapSpace SweepCodeCache "
      "SymbolTableStatistics SyncOnValueBasedClass SystemGC SystemProcess TLSHandshake TenuringDistribution "
      "ThreadAllocationStatistics ThreadCPULoad ThreadContextSwitchRate ThreadDump ThreadEnd ThreadPark ThreadSleep "
      "ThreadStart UnsignedIntFlag UnsignedIntFlagChanged UnsignedLongFlag UnsignedLongFlagChanged VirtualThreadEnd "
      "VirtualThreadPinned VirtualThreadStart VirtualThreadSubmitFailed VirtualizationInformation X509Certificate "
      "X509Validation YoungGarbageCollection YoungGenerationConfiguration ZAllocationStall ZOldGarbageCollection "
      "ZPageAllocation ZRelocationSet ZRelocationSetGroup ZStatisticsCounter ZStatisticsSampler ZThreadPhase "
      "ZUncommit ZUnmap ZYoungGarbageCollection ";
  std::vector<std::string> names;
  for (const auto name : absl::StrSplit(simple_names, ' ', absl::SkipEmpty()))
    names.push_back(absl::StrCat("jdk.", name));
  return names;
}

}  // namespace jfr::filters
