package ingot.fleet.kinds;

import ingot.fleet.Answer;
import ingot.fleet.Exclusion;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.read.Kind;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Values;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads Exclusions, Answers and Confirmations. A faulty document still counts if it forbids something, and does not
 * count if it permits something.
 */
public final class DecisionReader {
    private static final int EXCLUSION_FORMAT = 1;
    private static final Pattern EXCLUSION_FILE = Pattern.compile("exclusions/([^/]+)\\.(?i:ya?ml)");

    private DecisionReader() {}

    public static Map<String, Exclusion> exclusions(List<Document> documents, List<YamlFile> files, HostReader hosts) {
        Map<String, Exclusion> exclusions = new TreeMap<>();
        for (Document document : documents) {
            String host = document.name();
            if (host == null) continue;
            Values spec = document.specOrNone();
            if (spec.get(ExclusionFields.FORMAT_VERSION, EXCLUSION_FORMAT) > EXCLUSION_FORMAT) {
                document.problems().clear();
                document.problems()
                        .warn(
                                spec.placeOf(ExclusionFields.FORMAT_VERSION),
                                "this Exclusion has a newer format, and still excludes '" + host
                                        + "'; upgrade ingot to read it");
            }
            warnIfUndeclared(document, host, hosts);
            exclusions.putIfAbsent(
                    host,
                    new Exclusion(
                            host,
                            document.place(),
                            spec.get(ExclusionFields.STAGE),
                            spec.get(ExclusionFields.REASON),
                            spec.get(ExclusionFields.EVIDENCE),
                            spec.get(ExclusionFields.TIME)));
        }
        for (YamlFile file : files) excludeByFileName(file, hosts, exclusions);
        return Collections.unmodifiableMap(exclusions);
    }

    /** Excludes the host that {@code exclusions/NAME.yaml} is named after, even if the file's content is wrong. */
    private static void excludeByFileName(YamlFile file, HostReader hosts, Map<String, Exclusion> exclusions) {
        Matcher match = EXCLUSION_FILE.matcher(file.path);
        if (!match.matches()) return;
        String host = match.group(1).toLowerCase(Locale.ROOT);
        if (!Formats.isHostName(host)) return;
        List<Document> inside = file.documents.stream()
                .filter(each -> each.kind() == Kind.EXCLUSION)
                .toList();
        if (inside.stream().anyMatch(each -> host.equals(each.name()))) return;
        boolean faultless =
                file.broken() == null && !inside.isEmpty() && inside.stream().allMatch(Document::valid);
        // A faultless file need not be named after a host. It may exclude a whole rack, for example.
        if (faultless && !hosts.declares(host)) return;
        SourceLocation place = new SourceLocation(file.path, 1);
        exclusions.putIfAbsent(host, new Exclusion(host, place, null, null, null, null));
        if (file.problems.stream().anyMatch(found -> found.firstError() != null)) return;
        file.newProblems()
                .error(
                        place,
                        "this file excludes '%s' by its name, but contains no Exclusion of that host; write one, or delete the file"
                                .formatted(host));
    }

    public static Map<String, Answer> answers(List<Document> documents, HostReader hosts) {
        Map<String, Answer> answers = new TreeMap<>();
        UniqueValues names = new UniqueValues();
        for (Document document : documents) {
            String host = document.name();
            if (host == null) continue;
            names.addName(document);
            if (document.specOrNone().get(AnswerFields.ACTION) != Answer.Choice.FORGET)
                warnIfUndeclared(document, host, hosts);
        }
        names.report("keep one Answer for each host");
        for (Document document : documents) {
            Values spec = document.specOrNone();
            Answer.Choice action = spec.get(AnswerFields.ACTION);
            String host = document.name();
            if (host != null && action != null && (document.valid() || action == Answer.Choice.CANCEL)) {
                answers.putIfAbsent(host, new Answer(host, document.place(), action, spec.get(AnswerFields.TIME, "")));
            }
        }
        return Collections.unmodifiableMap(answers);
    }

    public static Set<String> confirmations(List<Document> documents) {
        Set<String> digests = new TreeSet<>();
        for (Document document : documents) {
            if (document.valid()) digests.add(document.specOrNone().require(ConfirmationFields.DIGEST));
        }
        return Collections.unmodifiableSet(digests);
    }

    private static void warnIfUndeclared(Document document, String host, HostReader hosts) {
        if (hosts.declares(host)) return;
        document.problems()
                .warn(
                        document.namePlace(),
                        "there is no Host " + Spelling.quote(host) + "; correct the name, or delete this "
                                + document.kind().word);
    }
}
