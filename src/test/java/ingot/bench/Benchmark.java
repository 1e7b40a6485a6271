package ingot.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.util.FileUtils;

/** Runs the works that are named, or all, and prints what each measured. It judges nothing. */
final class Benchmark {
    private interface Work {
        void run(Path dir) throws Exception;
    }

    private Benchmark() {}

    public static void main(String[] names) throws Exception {
        Map<String, Work> works = new LinkedHashMap<>();
        works.put("enrol", PowerWork::enrol);
        works.put("sweep", PowerWork::sweep);
        works.put("dead", PowerWork::dead);
        works.put("large", LargeFleet::run);
        works.put("tls", RackWork::slowBmcs);
        works.put("install", RackWork::installs);
        works.put("image", RackWork::imageSizes);
        if (!works.keySet().containsAll(List.of(names))) {
            System.err.println("The works are " + String.join(", ", works.keySet()) + ".");
            System.exit(2);
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        for (String name : names.length == 0 ? works.keySet() : List.of(names)) {
            Path dir = Files.createTempDirectory("ingot-bench-");
            System.out.println("== " + name + ", in " + dir);
            works.get(name).run(dir);
            // After a failure it stays, with the daemon's log.
            if (!Boolean.getBoolean("ingot.keep")) FileUtils.delete(dir.toFile(), FileUtils.RECURSIVE);
        }
    }
}
