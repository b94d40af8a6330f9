package io.berth.impl.osgi;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Key;
import io.berth.impl.declare.Keys;
import io.berth.impl.declare.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Describes the keys to configuration consoles. The build runs this, and the bundle carries the result. */
final class MetatypeXml {
    private MetatypeXml() {}

    /** Takes the directory of the bundle's classes. */
    public static void main(String[] arguments) throws IOException {
        Path directory = Files.createDirectories(Path.of(arguments[0], "OSGI-INF", "metatype"));
        write(
                directory,
                "pid",
                Settings.PID,
                "Berth",
                "Where native libraries are looked for, and how changes are taken.",
                Settings.KEYS);
        write(
                directory,
                "factoryPid",
                BackendConfiguration.FACTORY_PID,
                "Berth backend",
                "Declares a backend.",
                Declaration.KEYS);
    }

    private static void write(Path directory, String kind, String pid, String name, String description, Keys keys)
            throws IOException {
        String attributes = keys.all().stream().map(MetatypeXml::attribute).collect(Collectors.joining("\n"));
        Files.writeString(directory.resolve(pid + ".xml"), """
                <?xml version="1.0" encoding="UTF-8"?>
                <metatype:MetaData xmlns:metatype="http://www.osgi.org/xmlns/metatype/v1.2.0">
                  <OCD id="%1$s" name="%3$s" description="%4$s">
                %5$s
                  </OCD>
                  <Designate %2$s="%1$s"><Object ocdref="%1$s"/></Designate>
                </metatype:MetaData>
                """.formatted(pid, kind, name, description, attributes));
    }

    private static String attribute(Key<?> key) {
        return "    <AD id='%1$s' name='%1$s' type='%2$s' cardinality='%3$d' required='false' default='%4$s' description=\"%5$s\">%6$s</AD>"
                .formatted(
                        key.name(),
                        key.form() == Key.Form.FLAG ? "Boolean" : "String",
                        key.form() == Key.Form.LIST ? Integer.MAX_VALUE : 0,
                        key.byDefault().replace(", ", ","),
                        key.description()
                                .replace("&", "&amp;")
                                .replace("<", "&lt;")
                                .replace("\"", "&quot;"),
                        key.choices().stream()
                                .map("<Option label='%1$s' value='%1$s'/>"::formatted)
                                .collect(Collectors.joining()));
    }
}
