package ingot.simulator;

import ingot.simulator.Chassis.BootOverride;
import ingot.simulator.flash.FlashChips;
import ingot.status.host.Hardware;
import ingot.status.host.Hardware.Drive;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A chassis that only stores its settings, and whose console echoes. */
public final class TestChassis implements Chassis {
    public static final Hardware HARDWARE = new Hardware(
            "Example Systems",
            "Rack Server 1000 with a long name",
            "SN-0042",
            "00112233-4455-4677-8899-aabbccddeeff",
            2,
            64,
            List.of("52:54:00:00:00:01", "52:54:00:00:00:02"),
            List.of(new Drive("Bay 1", "SSD 960", "D0001", 960_000_000_000L)));

    public final Set<Fault> faults = ConcurrentHashMap.newKeySet();
    public volatile BooleanSupplier loss = () -> false;
    private final List<Consumer<byte[]>> consoles = new CopyOnWriteArrayList<>();
    private final BiosChip bios = new BiosChip();
    private final FlashChips firmware = new FlashChips(new Pace(Duration.ZERO, Duration.ofMillis(1), Duration.ZERO));
    private volatile boolean on;
    private volatile @Nullable BootOverride override;

    public boolean hasConsole() {
        return !consoles.isEmpty();
    }

    /** Makes the next calls of {@link #loses} return these answers. Nothing is lost after that. */
    public void lose(Boolean... answers) {
        var left = new ArrayDeque<>(List.of(answers));
        loss = () -> !left.isEmpty() && left.remove();
    }

    @Override
    public Hardware hardware() {
        return HARDWARE;
    }

    @Override
    public boolean has(Fault fault) {
        return faults.contains(fault);
    }

    @Override
    public boolean loses() {
        return loss.getAsBoolean();
    }

    @Override
    public boolean isOn() {
        return on;
    }

    @Override
    public void setPower(boolean on) {
        this.on = on;
        if (!on) return;
        override = null;
        firmware.boot(() -> {});
    }

    @Override
    public @Nullable BootOverride bootOverride() {
        return override;
    }

    @Override
    public void setBootOverride(@Nullable BootOverride override) {
        this.override = override;
    }

    @Override
    public Runnable attachConsole(Consumer<byte[]> output) {
        consoles.add(output);
        return () -> consoles.remove(output);
    }

    @Override
    public void type(byte[] input) {
        consoles.forEach(console -> console.accept(input));
    }

    @Override
    public BiosChip bios() {
        return bios;
    }

    @Override
    public FlashChips firmware() {
        return firmware;
    }
}
