package ingot.boot.http;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.KeyValues;
import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.kubeadm.Runs;
import ingot.fleet.Architecture;
import ingot.fleet.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that every kind of order can be written. Java 17 has no switch over types that would check it. */
class OrderWriterTest extends ServedFixture {
    @Test
    void everyKindOfOrderHasItsOwnWord() {
        Order.Write write = write(null);
        Map<String, Order> orders = Map.ofEntries(
                entry("wait", new Order.Wait()),
                entry("write", write),
                entry("erase", new Order.Wipe(List.of(write.disk()), FakeHosts.MARK)),
                entry("burnin", new Order.BurnIn(Duration.ofMinutes(1), Architecture.X86_64)),
                entry("rescue", new Order.Rescue(List.of(), Architecture.X86_64)),
                entry("probe", new Order.Probe("api.example.com:6443")),
                entry("kubeadm", Runs.order(Runs.WORKER, Runs.TOKEN, Map.of())),
                entry("reset", new Order.Reset("01")),
                entry("reboot", new Order.Reboot()),
                entry("poweroff", new Order.PowerOff()),
                entry("done", new Order.Done()),
                entry("unknown", new Order.Unknown()));
        assertEquals(
                Set.of(Order.class.getPermittedSubclasses()),
                orders.values().stream().map(Order::getClass).collect(toSet()),
                "A new kind of order needs words in OrderWriter and an example in this test");

        orders.forEach((word, order) -> assertEquals(word, render(order).one("order")));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1000, 1", "1800000, 1800"})
    void aBurnInNamesTheToolkitAsItIsNowAndLastsWholeSeconds(long millis, String seconds) throws IOException {
        Files.writeString(dir.resolve("toolkit-aarch64"), "rebuilt");
        assertEquals(
                "order=burnin\ntoolkit.url=http://192.0.2.9:8081/toolkit-aarch64\ntoolkit.sha256=%s\nseconds=%s\n"
                        .formatted(Digests.sha256("rebuilt"), seconds),
                render(new Order.BurnIn(Duration.ofMillis(millis), Architecture.AARCH64))
                        .text());
    }

    @Test
    void aKeyStaysOneLineAndAMissingToolkitHasNoDigest() {
        List<String> keys = List.of("from=\"192.0.2.7\" ssh-ed25519 AAAA\t$(id)", "ssh-rsa BBBB a\norder=erase");
        KeyValues reply = render(new Order.Rescue(keys, Architecture.AARCH64));
        assertEquals(
                List.of("from=\"192.0.2.7\" ssh-ed25519 AAAA $(id)", "ssh-rsa BBBB aorder=erase"), reply.all("key"));
        assertEquals(List.of("rescue"), reply.all("order"));
        assertEquals("", reply.one("toolkit.sha256"));
    }

    private KeyValues render(Order order) {
        var writer = new OrderWriter(new Endpoint("192.0.2.9", 8081, pin()), dir, images, new ImagePaths(key));
        return KeyValues.parse(writer.render(order, FakeHosts.ATTEMPT, FakeHosts.TOKEN));
    }
}
