package ingot.cli.repo;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.fleet.Problem;
import ingot.fleet.read.ForeignYaml;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.importer.BmcNetwork;
import ingot.importer.Import;
import ingot.status.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot import} converts other programs' inventories into Hosts. */
@Command(
        name = "import",
        description = "Convert Metal3, OpenShift, Tinkerbell, MAAS, NetBox, TripleO or spreadsheet files into Hosts.")
public final class ImportCommand extends BaseCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "YAML, JSON or CSV; - is standard input.")
    private List<Path> files = List.of();

    @Option(names = "--out", paramLabel = "DIR", description = "Add files to this fleet's folder instead of printing.")
    private @Nullable Path folder;

    @Option(
            names = "--secrets-dir",
            paramLabel = "DIR",
            description = "Write the BMCs' logins here, outside the repository.")
    private @Nullable Path secrets;

    @Option(
            names = "--bmc-network",
            paramLabel = "CIDR",
            description = "Serve addresses from this network to BMCs that are listed by MAC.")
    private @Nullable String bmcNetwork;

    @Override
    public Integer call() {
        if (secrets != null && folder != null && real(secrets).startsWith(real(folder)))
            throw CommandError.usage(
                    "--secrets-dir is inside --out, where the passwords would be committed; choose another");
        BmcNetwork network = network();
        Map<String, SourceFile> inputs = new LinkedHashMap<>();
        for (Path file : files) inputs.computeIfAbsent(file.toString(), unused -> read(file));
        Import.Result result = Import.run(inputs, existing(), network);
        result.remarks().lines().forEach(err()::println);
        if (result.hosts() == 0) return PROBLEMS_FOUND;
        write(result);
        err().println(summary(result));
        return result.remarks().complete() ? FINE : PROBLEMS_FOUND;
    }

    private void write(Import.Result result) {
        if (!result.harm().isEmpty()) {
            for (Problem problem : result.harm()) err().println(Text.plain(problem.toString()));
            throw CommandError.problem(
                    "Nothing was written, since that would cause these problems in the existing files.");
        }
        NewFiles output = new NewFiles();
        Path secretsDir = secrets;
        if (secretsDir != null) {
            result.logins().forEach((name, login) -> {
                output.addSecret(secretsDir.resolve(name).resolve("username"), login.username());
                output.addSecret(secretsDir.resolve(name).resolve("password"), login.password());
            });
            if (!result.logins().isEmpty() && inWorkTree(real(secretsDir)))
                warn("--secrets-dir is in a Git work tree; don't commit it.");
        }
        Path fleet = folder;
        if (fleet != null) result.files().forEach((path, text) -> output.add(fleet.resolve(path), text));
        output.write("Import to another folder, and compare.");
        if (fleet == null) out().print(String.join("---\n", result.files().values()));
        out().flush();
    }

    private String summary(Import.Result result) {
        String logins = Text.count(result.logins().size(), "login");
        return "Imported " + Text.count(result.hosts(), "host") + "."
                + (result.logins().isEmpty()
                        ? ""
                        : secrets == null
                                ? " Left out " + logins + "; --secrets-dir DIR writes them."
                                : " Put " + logins + " under --secrets-dir.")
                + (result.remarks().complete() ? "" : " Fix what is listed above, then run ingot validate.");
    }

    private @Nullable BmcNetwork network() {
        try {
            return bmcNetwork == null ? null : BmcNetwork.parse(bmcNetwork);
        } catch (IllegalArgumentException e) {
            throw CommandError.usage("--bmc-network is not usable; " + e.getMessage());
        }
    }

    private SortedMap<String, SourceFile> existing() {
        if (folder == null || !Files.exists(folder)) return new TreeMap<>();
        if (!Files.isDirectory(folder))
            throw CommandError.usage(folder + " is not a directory; name the fleet's folder");
        try {
            return Checkout.read(folder);
        } catch (UncheckedIOException e) {
            throw CommandError.usage("Can't list " + folder + "; check its permissions");
        }
    }

    private static SourceFile read(Path file) {
        if (Files.isDirectory(file)) throw CommandError.usage(file + " is a directory; name the files in it");
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            return SourceFiles.of(in.readNBytes(ForeignYaml.MAX_BYTES + 1));
        } catch (IOException e) {
            throw CommandError.usage("Can't read " + file
                    + (Files.exists(file) ? "; check its permissions" : ": there is no such file"));
        }
    }

    /** Returns the absolute path, with links resolved in the part of it that exists. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : real(parent).resolve(absolute.getFileName()).normalize();
        }
    }

    private static boolean inWorkTree(@Nullable Path path) {
        return path != null && (Files.exists(path.resolve(".git")) || inWorkTree(path.getParent()));
    }
}
