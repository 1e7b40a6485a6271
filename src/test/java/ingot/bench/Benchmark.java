package ingot.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.util.FileUtils;

/** Runs the named workloads, or all of them, and prints what each one measured. No result is compared with a target. */
final class Benchmark {
    private interface Workload {
        void run(Path dir) throws Exception;
    }

    private Benchmark() {}

    public static void main(String[] names) throws Exception {
        Map<String, Workload> workloads = new LinkedHashMap<>();
        workloads.put("enrol", PowerWork::enrol);
        workloads.put("sweep", PowerWork::sweep);
        workloads.put("dead", PowerWork::dead);
        workloads.put("scan", ScanWork::scan);
        workloads.put("large", LargeFleet::run);
        workloads.put("tls", RackWork::slowBmcs);
        workloads.put("install", RackWork::installs);
        workloads.put("image", RackWork::imageSizes);
        if (!workloads.keySet().containsAll(List.of(names))) {
            System.err.println("The workloads are " + String.join(", ", workloads.keySet()) + ".");
            System.exit(2);
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        for (String name : names.length == 0 ? workloads.keySet() : List.of(names)) {
            Path dir = Files.createTempDirectory("ingot-bench-");
            System.out.println("== " + name + ", in " + dir);
            workloads.get(name).run(dir);
            // A workload that fails never gets here, so its folder stays, with the daemon's log.
            if (!Boolean.getBoolean("ingot.keep")) FileUtils.delete(dir.toFile(), FileUtils.RECURSIVE);
        }
    }
}
