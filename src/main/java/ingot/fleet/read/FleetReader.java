package ingot.fleet.read;

import ingot.fleet.Answer;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Discovery;
import ingot.fleet.Exclusion;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.fleet.TemplateValues;
import ingot.fleet.kinds.BmcTlsReader;
import ingot.fleet.kinds.ClusterReader;
import ingot.fleet.kinds.ComponentReader;
import ingot.fleet.kinds.DecisionReader;
import ingot.fleet.kinds.FleetSettings;
import ingot.fleet.kinds.HostReader;
import ingot.fleet.kinds.MemberChecks;
import ingot.fleet.kinds.ProfileReader;
import ingot.fleet.kinds.SecretReader;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.DocumentProblems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and validates the files of one revision. */
public final class FleetReader {
    private FleetReader() {}

    /** Reads a fleet's folder that has no repository around it, and so can include nothing. */
    public static DesiredState read(SortedMap<String, SourceFile> files) {
        return read(files, OutsideFiles.NONE);
    }

    /** Reads a fleet. Paths are relative to {@code --path}. Mistakes are returned as problems, and never thrown. */
    public static DesiredState read(SortedMap<String, SourceFile> own, OutsideFiles around) {
        return read(own, around, null);
    }

    /** Reads a fleet, without parsing again the files of Hosts that are unchanged since {@code cache} saw them. */
    public static DesiredState read(
            SortedMap<String, SourceFile> own, OutsideFiles around, @Nullable ParseCache cache) {
        SortedMap<String, SourceFile> files = new TreeMap<>(own);
        // A crafted Git tree can contain a folder called "..", which must not be taken for the parent folder.
        files.keySet().removeIf(OutsideFiles::outside);
        List<YamlFile> yaml = open(files.entrySet().parallelStream(), cache);
        Includes includes = new Includes(yaml, around);
        files.putAll(includes.files);
        yaml.addAll(includes.yaml);
        RevisionFiles sources = new RevisionFiles(files, around, includes::covers);
        parseAllButComponents(yaml, sources);
        if (cache != null) cache.keep(yaml, own);
        List<Document> documents = new ArrayList<>();
        List<YamlFile.Trace> traces = new ArrayList<>();
        for (YamlFile file : yaml) {
            if (OutsideFiles.outside(file.path)) includes.keepProfiles(file);
            else traces.addAll(file.traces);
            documents.addAll(file.documents);
        }

        BmcTlsReader tlsReader = new BmcTlsReader(sources);
        FleetSettings settings = FleetSettings.read(only(Kind.FLEET, documents), tlsReader);
        ProfileReader profiles = new ProfileReader(only(Kind.PROFILE, documents), sources, includes.failure());
        ClusterReader clusters = new ClusterReader(only(Kind.CLUSTER, documents), sources, settings);
        HostReader hosts = new HostReader(settings, profiles, tlsReader, new MemberChecks(clusters));
        hosts.read(only(Kind.HOST, documents), traces);
        Map<String, Exclusion> exclusions = DecisionReader.exclusions(only(Kind.EXCLUSION, documents), yaml, hosts);
        Map<String, Answer> answers = DecisionReader.answers(only(Kind.ANSWER, documents), hosts);

        // A template may be called *.yaml, and its YAML errors don't count. But a file with ingot documents stays,
        // because otherwise a wrong template name could hide the Fleet.
        yaml.removeIf(file -> sources.isNamed(file.path) && file.documents.isEmpty());
        Map<String, Problem> brokenFiles = new TreeMap<>();
        Set<Problem> problems = new LinkedHashSet<>(clusters.componentProblems);
        SecretReader secrets = new SecretReader(secretsNamed(hosts, clusters, settings.discovery()));
        for (YamlFile file : yaml) {
            if (secrets.read(file) || file.ours()) sources.include(file.path, file.content());
            if (file.broken() != null && !OutsideFiles.outside(file.path)) brokenFiles.put(file.path, file.broken());
            for (DocumentProblems each : file.problems) problems.addAll(each.problems());
        }
        boolean whole = settings.failure() == null && hosts.frozen.isEmpty() && brokenFiles.isEmpty();
        return new DesiredState(
                settings.policy(),
                whole ? settings.discovery() : settings.discovery().freeze(),
                Collections.unmodifiableSortedMap(hosts.valid),
                profiles.valid(),
                Collections.unmodifiableSortedMap(clusters.valid),
                Collections.unmodifiableSortedMap(clusters.invalid),
                Collections.unmodifiableSortedMap(hosts.frozen),
                Collections.unmodifiableMap(brokenFiles),
                exclusions,
                answers,
                DecisionReader.confirmations(only(Kind.CONFIRMATION, documents)),
                List.copyOf(secrets.secrets),
                problems.stream()
                        .sorted(Comparator.comparing(Problem::file).thenComparingInt(Problem::line))
                        .toList(),
                documents.size(),
                sources.digest());
    }

    static List<YamlFile> open(SortedMap<String, SourceFile> files) {
        return open(files.entrySet().stream(), null);
    }

    private static List<YamlFile> open(Stream<Map.Entry<String, SourceFile>> files, @Nullable ParseCache cache) {
        return files.filter(file -> isYaml(file.getKey()) && !RevisionFiles.passedOver(file.getKey()))
                .map(file -> {
                    YamlFile same = cache == null ? null : cache.reuse(file.getKey(), file.getValue());
                    return same != null ? same : YamlFile.open(file.getKey(), file.getValue());
                })
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static Set<String> secretsNamed(HostReader hosts, ClusterReader clusters, Discovery discovery) {
        Set<String> names = new HashSet<>();
        discovery.bmcs().forEach(range -> names.add(range.first().credentials()));
        for (Host host : hosts.valid.values()) {
            names.add(host.bmc().credentials());
            host.templateValues().secrets().forEach(tag -> names.add(TemplateValues.secretName(tag)));
        }
        for (Cluster cluster : clusters.valid.values()) {
            String name = cluster.controlPlane().secret();
            if (name != null) names.add(name);
        }
        return names;
    }

    /** Parses the files, and removes those of components from the list unless they contain ingot documents. */
    private static void parseAllButComponents(List<YamlFile> yaml, RevisionFiles sources) {
        Set<String> components = new HashSet<>();
        yaml.parallelStream().filter(YamlFile::mentionsIngot).forEach(YamlFile::parse);
        for (YamlFile file : yaml) {
            if (!file.mentionsIngot()) continue;
            for (Document cluster : only(Kind.CLUSTER, file.documents))
                components.addAll(ComponentReader.paths(cluster, sources));
        }
        yaml.removeIf(file -> components.contains(file.path) && !file.claimed());
        yaml.forEach(YamlFile::parse);
    }

    public static boolean isYaml(String path) {
        String lower = path.toLowerCase(Locale.ROOT);
        return lower.endsWith(".yaml") || lower.endsWith(".yml");
    }

    private static List<Document> only(Kind kind, List<Document> documents) {
        return documents.stream().filter(document -> document.kind() == kind).toList();
    }
}
