package ingot.fleet.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.Schema;
import ingot.fleet.kinds.SecretReader;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import ingot.fleet.syntax.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One YAML file, sorted into ingot's documents, other programs' documents, and text that can't be read. */
public final class YamlFile {
    public static final String STATUS = "/status/fleet.yaml";
    public static final Set<String> STATUS_KINDS = Set.of("FleetStatus", "HostStatus", "ClusterStatus");
    private static final String KINDS = "Host, Profile, Cluster, Fleet, Exclusion, Answer or Confirmation";

    /** A MAC or an address in a Host that can't be read. Another Host that has the same value is frozen too. */
    public record Trace(String text, SourceLocation place, DocumentProblems problems) {}

    public final String path;
    public final List<Document> documents = new ArrayList<>();
    final List<Trace> traces = new ArrayList<>();
    public final List<SecretReader.Found> secrets = new ArrayList<>();
    public final List<DocumentProblems> problems = new ArrayList<>();

    private final boolean decisionsOnly;

    /** The file's text, which the revision's digest may cover. */
    private String content = "";

    private boolean parsed;
    private boolean mentionsIngot;
    private @Nullable Problem broken;

    private YamlFile(String path, boolean decisionsOnly) {
        this.path = path;
        this.decisionsOnly = decisionsOnly;
    }

    /** Reads the file's text. {@link #parse} then finds the documents in it. */
    static YamlFile open(String path, SourceFile source) {
        YamlFile file = new YamlFile(path, source.decisionsOnly());
        try {
            file.content = RevisionFiles.text(source, RevisionFiles.MAX_YAML_BYTES);
        } catch (InvalidValue e) {
            // ingot's keys and names are ASCII, so the scan below finds them in whatever encoding this is.
            if (e instanceof RevisionFiles.Undecodable) file.content = new String(source.bytes(), UTF_8);
            file.mentionsIngot =
                    !(e instanceof RevisionFiles.Undecodable) || BrokenFileScan.mentionsIngot(file.content);
            file.unreadable(BrokenFileScan.of(path, file.content), List.of(new InvalidValue("the file " + e.why)));
            file.parsed = true;
            return file;
        }
        file.mentionsIngot = BrokenFileScan.mentionsIngot(file.content);
        return file;
    }

    void parse() {
        if (parsed) return;
        parsed = true;
        try {
            DocumentText.split(content).forEach(this::read);
        } catch (InvalidValue e) {
            unreadable(BrokenFileScan.of(path, content), List.of(e));
        }
    }

    boolean onlyFaultlessHosts() {
        return !documents.isEmpty()
                && secrets.isEmpty()
                && documents.stream().allMatch(document -> document.kind() == Kind.HOST)
                && problems.stream().allMatch(found -> found.problems().isEmpty());
    }

    /**
     * Copies a file for which {@link #onlyFaultlessHosts} is true. The copy starts without problems, so that the checks
     * of one revision leave nothing behind for the next.
     */
    YamlFile copy() {
        YamlFile copy = new YamlFile(path, decisionsOnly);
        copy.content = content;
        copy.mentionsIngot = mentionsIngot;
        copy.parsed = true;
        for (Document each : documents)
            copy.documents.add(new Document(
                    each.kind(), each.place(), each.name(), each.namePlace(), each.spec(), copy.newProblems()));
        return copy;
    }

    boolean mentionsIngot() {
        return mentionsIngot;
    }

    /** Returns whether the file has a document whose apiVersion is ingot's, or nearly. */
    boolean claimed() {
        return !documents.isEmpty() && BrokenFileScan.of(path, content).claimed();
    }

    public String content() {
        return content;
    }

    /** Returns the first problem that kept a document from being understood, or null if there is none. */
    public @Nullable Problem broken() {
        return broken;
    }

    /** Returns whether the desired state depends on this file. */
    boolean ours() {
        return !documents.isEmpty() || (broken != null && mentionsIngot);
    }

    private void read(DocumentText source) {
        NodeComposer.Composed composed;
        try {
            composed = NodeComposer.compose(source);
        } catch (InvalidValue e) {
            unreadable(BrokenFileScan.of(path, source.text()), List.of(e));
            return;
        }
        Node.Mapping root = composed.root() instanceof Node.Mapping mapping
                ? mapping
                : new Node.Mapping(composed.root().line(), Map.of());
        SourceLocation place = new SourceLocation(path, root.line());
        String apiVersion = root.text("apiVersion").strip();
        String word = root.text("kind").strip();
        Kind kind = Kind.near(word);
        boolean exact = apiVersion.equals(Schema.API_VERSION) && kind != null && kind.word.equals(word);
        if (!composed.flaws().isEmpty()) {
            BrokenFileScan scan = BrokenFileScan.of(path, source.text());
            if (exact || scan.claimed()) {
                unreadable(scan, composed.flaws());
                return;
            }
        }
        boolean secret = SecretReader.isSecret(root);
        if (decisionsOnly && (secret || (exact && kind != Kind.EXCLUSION && kind != Kind.ANSWER))) {
            newProblems()
                    .error(
                            place,
                            "the status branch takes only Exclusions and Answers; move this to the watched branch");
            return;
        }
        if (secret || root.get("sops") != null) secrets.add(new SecretReader.Found(place, root, composed.flaws()));
        if (secret) return;
        // With no apiVersion to go by, the kind must begin with an ingot kind: "kind: Post" is not a misspelt Host.
        boolean unversioned = (apiVersion.isEmpty() || apiVersion.equals("v1"))
                && kind != null
                && word.regionMatches(true, 0, kind.word, 0, kind.word.length());
        if (kind != null && exact) {
            declared(kind, root, place);
        } else if (apiVersion.equals(Schema.API_VERSION) && STATUS_KINDS.contains(word)) {
            if (path.endsWith(STATUS)) anotherFleet(place);
        } else if (apiVersion.startsWith("metal3.io/") && word.equals("BareMetalHost")) {
            newProblems()
                    .warn(
                            place,
                            "a Metal3 BareMetalHost is not read; convert it to an ingot/v1 Host with ingot import");
        } else if (kind != null && (unversioned || BrokenFileScan.resemblesIngot(apiVersion))) {
            nearMiss(kind, root, place, source);
        } else if (BrokenFileScan.resemblesIngot(apiVersion)) {
            String why = word.isEmpty() ? "kind is missing" : "there is no kind " + Spelling.quote(word);
            unreadable(
                    BrokenFileScan.of(path, source.text()),
                    List.of(new InvalidValue(place.line(), why + "; write " + KINDS)));
        } else if (apiVersion.isEmpty() || word.equals("List")) {
            misplaced(BrokenFileScan.of(path, source.text()), place);
        }
    }

    private void declared(Kind kind, Node.Mapping root, SourceLocation place) {
        DocumentProblems found = newProblems();
        Document document = Document.read(kind, root, place, found);
        documents.add(document);
        if (document.name() == null && (kind == Kind.HOST || kind == Kind.CLUSTER || kind == Kind.EXCLUSION))
            markBroken(found);
    }

    /**
     * Freezes every host, because --path is above a fleet's folder. That fleet's hosts would have no records here, and
     * so would look new.
     */
    private void anotherFleet(SourceLocation place) {
        DocumentProblems found = newProblems();
        String folder = path.substring(0, path.length() - STATUS.length());
        found.error(
                place,
                "this is the status of a fleet in %s, whose hosts would look new from here; use that folder as --path"
                        .formatted(Spelling.quote(folder)));
        documents.addAll(new BrokenFileScan(true, List.of(Kind.FLEET), List.of(), Set.of()).documents(place, found));
        markBroken(found);
    }

    private void nearMiss(Kind kind, Node.Mapping root, SourceLocation place, DocumentText source) {
        DocumentProblems found = newProblems();
        String fix = "write 'apiVersion: " + Schema.API_VERSION + "' and 'kind: " + kind.word + "'";
        if (kind == Kind.FLEET || kind == Kind.EXCLUSION) {
            // Ignoring a Fleet or an Exclusion would let ingot do what someone meant to forbid.
            found.error(place, "this looks like an ingot " + kind.word + ", but can't be read as one; " + fix);
            List<String> names = root.get("metadata") instanceof Node.Mapping metadata
                    ? List.of(metadata.text("name"))
                    : BrokenFileScan.of(path, source.text()).names();
            documents.addAll(new BrokenFileScan(true, List.of(kind), names, Set.of()).documents(place, found));
        } else {
            found.warn(place, "this looks like an ingot " + kind.word + ", but is passed over; " + fix);
        }
        if (kind == Kind.HOST || kind == Kind.FLEET) markBroken(found);
    }

    /** Reports ingot documents that are inside a list, or whose first keys are mistyped. */
    private void misplaced(BrokenFileScan scan, SourceLocation place) {
        if (!scan.claimed()) return;
        String why = "an ingot document needs 'apiVersion: ' and 'kind: ' at its top level;"
                + " write them so, with '---' between documents instead of a list";
        unreadable(scan, List.of(new InvalidValue(place.line(), why)));
    }

    private void unreadable(BrokenFileScan scan, List<InvalidValue> causes) {
        SourceLocation place = new SourceLocation(path, causes.get(0).line);
        if (!mentionsIngot && !scan.claimed() && scan.kinds().isEmpty()) {
            if (broken != null) return;
            DocumentProblems found = newProblems();
            found.warn(place, "the file is passed over, as it doesn't mention ingot: " + causes.get(0).why);
            markBroken(found);
            return;
        }
        DocumentProblems found = newProblems();
        for (InvalidValue cause : causes) found.error(new SourceLocation(path, cause.line), cause.why);
        markBroken(found);
        documents.addAll(scan.documents(place, found));
        if (scan.kinds().contains(Kind.HOST)) {
            for (String text : scan.identities()) traces.add(new Trace(text, place, found));
        }
    }

    private void markBroken(DocumentProblems found) {
        if (broken == null) broken = found.problems().get(0);
    }

    /** Returns an empty set of problems, whose entries will be reported with this file's. */
    public DocumentProblems newProblems() {
        DocumentProblems found = new DocumentProblems();
        problems.add(found);
        return found;
    }
}
