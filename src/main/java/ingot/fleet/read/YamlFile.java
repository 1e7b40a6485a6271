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

/** One YAML file, sorted into our documents, other people's, and text that can't be read. */
public final class YamlFile {
    public static final String STATUS = "/status/fleet.yaml";
    public static final Set<String> STATUS_KINDS = Set.of("FleetStatus", "HostStatus", "ClusterStatus");
    private static final String KINDS = "Host, Profile, Cluster, Fleet, Exclusion, Answer or Confirmation";

    /** A MAC or an address in an unreadable Host. */
    public record Trace(String text, SourceLocation place, DocumentProblems findings) {}

    public final String path;
    public final List<Document> documents = new ArrayList<>();
    final List<Trace> traces = new ArrayList<>();
    public final List<SecretReader.Found> secrets = new ArrayList<>();
    public final List<DocumentProblems> findings = new ArrayList<>();

    private final boolean decisionsOnly;

    /** What the digest should cover. */
    private String content = "";

    private boolean parsed;
    private boolean mentionsUs;
    private @Nullable Problem broken;

    private YamlFile(String path, boolean decisionsOnly) {
        this.path = path;
        this.decisionsOnly = decisionsOnly;
    }

    /** Reads the text; {@link #parse} finds the documents. */
    static YamlFile open(String path, SourceFile source) {
        YamlFile file = new YamlFile(path, source.decisionsOnly());
        try {
            file.content = RevisionFiles.text(source, RevisionFiles.MAX_YAML_BYTES);
        } catch (InvalidValue e) {
            // Our keys and names are ASCII, so they survive in whatever encoding this is.
            if (e instanceof RevisionFiles.Undecodable) file.content = new String(source.bytes(), UTF_8);
            file.mentionsUs = !(e instanceof RevisionFiles.Undecodable) || BrokenFileScan.mentionsUs(file.content);
            file.unreadable(BrokenFileScan.of(path, file.content), List.of(new InvalidValue("the file " + e.why)));
            file.parsed = true;
            return file;
        }
        file.mentionsUs = BrokenFileScan.mentionsUs(file.content);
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
                && findings.stream().allMatch(found -> found.problems().isEmpty());
    }

    /** Of a file with {@link #onlyFaultlessHosts}. It has findings of its own, for the checks that follow the parse. */
    YamlFile copy() {
        YamlFile copy = new YamlFile(path, decisionsOnly);
        copy.content = content;
        copy.mentionsUs = mentionsUs;
        copy.parsed = true;
        for (Document each : documents)
            copy.documents.add(
                    new Document(each.kind(), each.place(), each.name(), each.namePlace(), each.spec(), copy.report()));
        return copy;
    }

    boolean mentionsUs() {
        return mentionsUs;
    }

    /** Whether a document in it has our apiVersion, or nearly. */
    boolean claimed() {
        return !documents.isEmpty() && BrokenFileScan.of(path, content).claimed();
    }

    public String content() {
        return content;
    }

    /** The first problem that kept a document from being understood. */
    public @Nullable Problem broken() {
        return broken;
    }

    /** Whether the desired state depends on this file. */
    boolean ours() {
        return !documents.isEmpty() || (broken != null && mentionsUs);
    }

    private void read(DocumentText chunk) {
        NodeComposer.Composed composed;
        try {
            composed = NodeComposer.compose(chunk);
        } catch (InvalidValue e) {
            unreadable(BrokenFileScan.of(path, chunk.text()), List.of(e));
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
            BrokenFileScan remains = BrokenFileScan.of(path, chunk.text());
            if (exact || remains.claimed()) {
                unreadable(remains, composed.flaws());
                return;
            }
        }
        boolean secret = SecretReader.isSecret(root);
        if (decisionsOnly && (secret || (exact && kind != Kind.EXCLUSION && kind != Kind.ANSWER))) {
            report().error(
                            place,
                            "the status branch takes only Exclusions and Answers; move this to the watched branch");
            return;
        }
        if (secret || root.get("sops") != null) secrets.add(new SecretReader.Found(place, root, composed.flaws()));
        if (secret) return;
        // Without an apiVersion to go by, "kind: Post" is not a misspelt Host.
        boolean unversioned = (apiVersion.isEmpty() || apiVersion.equals("v1"))
                && kind != null
                && word.regionMatches(true, 0, kind.word, 0, kind.word.length());
        if (kind != null && exact) {
            declared(kind, root, place);
        } else if (apiVersion.equals(Schema.API_VERSION) && STATUS_KINDS.contains(word)) {
            if (path.endsWith(STATUS)) anotherFleet(place);
        } else if (apiVersion.startsWith("metal3.io/") && word.equals("BareMetalHost")) {
            report().warn(
                            place,
                            "a Metal3 BareMetalHost is not read; convert it to an ingot/v1 Host with ingot import");
        } else if (kind != null && (unversioned || BrokenFileScan.nearOurs(apiVersion))) {
            nearMiss(kind, root, place, chunk);
        } else if (BrokenFileScan.nearOurs(apiVersion)) {
            String why = word.isEmpty() ? "kind is missing" : "there is no kind " + Spelling.quote(word);
            unreadable(
                    BrokenFileScan.of(path, chunk.text()),
                    List.of(new InvalidValue(place.line(), why + "; write " + KINDS)));
        } else if (apiVersion.isEmpty() || word.equals("List")) {
            misplaced(BrokenFileScan.of(path, chunk.text()), place);
        }
    }

    private void declared(Kind kind, Node.Mapping root, SourceLocation place) {
        DocumentProblems found = report();
        Document document = Document.read(kind, root, place, found);
        documents.add(document);
        if (document.name() == null && (kind == Kind.HOST || kind == Kind.CLUSTER || kind == Kind.EXCLUSION))
            markBroken(found);
    }

    /** Read from here, that fleet's hosts would have no records, and so look new. */
    private void anotherFleet(SourceLocation place) {
        DocumentProblems found = report();
        String folder = path.substring(0, path.length() - STATUS.length());
        found.error(
                place,
                "this is the status of a fleet in %s, whose hosts would look new from here; use that folder as --path"
                        .formatted(Spelling.quote(folder)));
        documents.addAll(new BrokenFileScan(true, List.of(Kind.FLEET), List.of(), Set.of()).documents(place, found));
        markBroken(found);
    }

    private void nearMiss(Kind kind, Node.Mapping root, SourceLocation place, DocumentText chunk) {
        DocumentProblems found = report();
        String fix = "write 'apiVersion: " + Schema.API_VERSION + "' and 'kind: " + kind.word + "'";
        if (kind == Kind.FLEET || kind == Kind.EXCLUSION) {
            // Passing over one of these would let hosts do what someone meant to forbid.
            found.error(place, "this looks like an ingot " + kind.word + ", but can't be read as one; " + fix);
            List<String> names = root.get("metadata") instanceof Node.Mapping metadata
                    ? List.of(metadata.text("name"))
                    : BrokenFileScan.of(path, chunk.text()).names();
            documents.addAll(new BrokenFileScan(true, List.of(kind), names, Set.of()).documents(place, found));
        } else {
            found.warn(place, "this looks like an ingot " + kind.word + ", but is passed over; " + fix);
        }
        if (kind == Kind.HOST || kind == Kind.FLEET) markBroken(found);
    }

    /** Our documents inside a list, or with their first keys mistyped. */
    private void misplaced(BrokenFileScan remains, SourceLocation place) {
        if (!remains.claimed()) return;
        String why = "an ingot document needs 'apiVersion: ' and 'kind: ' at its top level;"
                + " write them so, with '---' between documents instead of a list";
        unreadable(remains, List.of(new InvalidValue(place.line(), why)));
    }

    private void unreadable(BrokenFileScan remains, List<InvalidValue> causes) {
        SourceLocation place = new SourceLocation(path, causes.get(0).line);
        if (!mentionsUs && !remains.claimed() && remains.kinds().isEmpty()) {
            if (broken != null) return;
            DocumentProblems found = report();
            found.warn(place, "passed over, as it doesn't mention ingot: " + causes.get(0).why);
            markBroken(found);
            return;
        }
        DocumentProblems found = report();
        for (InvalidValue cause : causes) found.error(new SourceLocation(path, cause.line), cause.why);
        markBroken(found);
        documents.addAll(remains.documents(place, found));
        if (remains.kinds().contains(Kind.HOST)) {
            for (String text : remains.identities()) traces.add(new Trace(text, place, found));
        }
    }

    private void markBroken(DocumentProblems found) {
        if (broken == null) broken = found.problems().get(0);
    }

    /** Starts a new set of findings in this file. */
    public DocumentProblems report() {
        DocumentProblems found = new DocumentProblems();
        findings.add(found);
        return found;
    }
}
