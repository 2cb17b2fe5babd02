//! Each format of elevation file gives the ground that it holds, and a bad one is refused.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    process::Command,
};

use bevy::math::{Vec2, vec2};
use proptest::prelude::*;
use tiff::{
    encoder::{Compression, DeflateLevel, TiffEncoder, colortype},
    tags::Tag,
};
use warhive::{Battle, Scenario, ScenarioError};

use crate::support::{assert_mentions, slow_cases};

/// The made-up ground has this many columns and rows of 10 m. Its south-west corner is at (5000, 8000).
pub const COUNTS: (u32, u32) = (83, 61);

/// In metres from that corner. It is unlike any turn or mirror of itself.
pub fn height(at: Vec2) -> f32 {
    let knoll = (30.0 - at.distance(vec2(505.0, 355.0)) / 5.0).max(0.0);
    (100.0 + at.x / 20.0 + at.y / 10.0 + knoll).round()
}

/// From the north-west, as files have them.
fn samples() -> Vec<f32> {
    let rows =
        (0..COUNTS.1).rev().flat_map(|y| (0..COUNTS.0).map(move |x| vec2(x as f32, y as f32)));
    rows.map(|cell| height((cell + 0.5) * 10.0)).collect()
}

pub fn ascii_grid() -> String {
    let samples: Vec<_> = samples().iter().map(f32::to_string).collect();
    let rows: Vec<_> = samples.chunks(COUNTS.0 as usize).map(|row| row.join(" ")).collect();
    format!(
        "ncols {}\nnrows {}\nxllcorner 5000\nyllcorner 8000\ncellsize 10\n{}\n",
        COUNTS.0,
        COUNTS.1,
        rows.join("\n")
    )
}

/// `keys` are GeoTIFF's, each with its value.
fn geotiff(compression: Compression, keys: &[[u16; 2]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = encoder.new_image::<colortype::Gray32Float>(COUNTS.0, COUNTS.1).unwrap();
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory: Vec<_> = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0f64, 10.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0f64, 0.0, 0.0, 5000.0, 8610.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    image.write_data(&samples()).unwrap();
    bytes.into_inner()
}

fn png(picture: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn picture<P: image::Pixel>(pixel: impl Fn(f32) -> P) -> image::ImageBuffer<P, Vec<P::Subpixel>> {
    let samples = samples();
    image::ImageBuffer::from_fn(COUNTS.0, COUNTS.1, |x, y| {
        pixel(samples[(y * COUNTS.0 + x) as usize])
    })
}

/// A tile of three arc-seconds, from the column and the row of each sample.
pub fn hgt(height: impl Fn(i32, i32) -> i16) -> Vec<u8> {
    (0..1201 * 1201).flat_map(|index| height(index % 1201, index / 1201).to_be_bytes()).collect()
}

/// A map of 400 by 300 m on a file.
pub fn load(file: &Path, settings: &str) -> Result<Scenario, ScenarioError> {
    let text = format!("(map: (size: (400, 300), elevation: (file: {file:?}, {settings})))");
    Scenario::parse("test.ron", &text, &[])
}

fn load_bytes(name: &str, bytes: impl AsRef<[u8]>, settings: &str) -> Result<Battle, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let scenario = load(&folder.path().join(name), settings).map_err(|error| error.to_string())?;
    Ok(Battle::new(&scenario, 1))
}

/// The map should lie on the middle of the made-up ground.
fn assert_is_the_ground(battle: &Battle, scale: f32, what: &str) {
    for at in (0..41 * 31).map(|index| vec2((index % 41) as f32, (index / 41) as f32) * 10.0) {
        let (found, wanted) =
            (battle.terrain().height(at), scale * height(at + vec2(215.0, 155.0)));
        assert!((found - wanted).abs() < 0.01, "{what}: {found} at {at}, and not {wanted}");
    }
}

#[test]
fn each_format_gives_the_same_ground() {
    let (grid, cell) = (ascii_grid(), "cell_size: 10");
    let typed = format!(
        "\u{feff}\r\n{}",
        grid.to_uppercase().replace(' ', "\t").replace('\n', ",0\r\n\r\n")
    );
    let centred = grid
        .replace("xllcorner 5000", "xllcenter 5005")
        .replace("yllcorner 8000", "yllcenter 8005");
    for (name, bytes, settings) in [
        ("plain.tif", geotiff(Compression::Uncompressed, &[]), ""),
        ("lzw.TIFF", geotiff(Compression::Lzw, &[[1024, 1], [3076, 9001]]), "centre: (5415, 8305)"),
        ("misnamed.asc", geotiff(Compression::Deflate(DeflateLevel::Fast), &[]), ""),
        ("grid.asc", grid.clone().into(), "centre: (5415, 8305)"),
        ("typed.txt", typed.into(), "centre: (5415, 8305)"),
        (
            "centred.asc",
            centred.replace("cellsize 10", "dx 10\ndy 10").into(),
            "centre: (5415, 8305)",
        ),
        ("8.png", png(picture(|it| image::Luma([it as u8]))), cell),
        (
            "16.png",
            png(picture(|it| image::Luma([it as u16 * 100]))),
            "cell_size: 10, vertical_scale: 0.01",
        ),
        (
            "painted.png",
            png(picture(|it| image::Rgb([it as u8; 3]))),
            "cell_size: 10, centre: (415, 305)",
        ),
    ] {
        assert_is_the_ground(&load_bytes(name, bytes, settings).unwrap(), 1.0, name);
    }
}

#[test]
fn feet_become_metres() {
    let in_feet = geotiff(Compression::Lzw, &[[1024, 1], [4099, 9002]]);
    assert_is_the_ground(&load_bytes("feet.tif", in_feet, "").unwrap(), 0.3048, "by its key");
    assert_is_the_ground(
        &load_bytes("a.asc", ascii_grid(), "height_unit: feet").unwrap(),
        0.3048,
        "by hand",
    );

    let folder = tempfile::tempdir().unwrap();
    let grid = folder.path().join("survey.asc");
    fs::write(&grid, ascii_grid().replace("cellsize 10", "cellsize 32.8083989501")).unwrap();
    let projection = r#"LOCAL_CS["The estate",UNIT["Foot",0.3048]]"#;
    fs::write(grid.with_extension("prj"), projection).unwrap();
    assert_mentions(&load(&grid, "").unwrap_err().to_string(), &["`height_unit`"]);
    assert_is_the_ground(
        &Battle::new(&load(&grid, "height_unit: Metres").unwrap(), 1),
        1.0,
        "by its .prj",
    );
}

#[test]
fn degrees_become_metres_at_the_latitude_and_north_stays_up() {
    // A metre for each column east, and two for each row north.
    let tile = hgt(|column, row| (column + 2 * (1200 - row)) as i16);
    // The lengths of three arc-seconds on the WGS 84 ellipsoid.
    for (name, centre, east, north) in [
        ("N44W072.hgt", "(-71.75, 44.5)", 66.28, 92.60),
        ("s61e010 (1).HGT", "(10.25, -60.5)", 45.80, 92.85),
    ] {
        let battle = load_bytes(name, &tile, &format!("centre: {centre}")).unwrap();
        let at = |x, y| battle.terrain().height(vec2(x, y));
        assert!((at(200.0, 150.0) - 1500.0).abs() < 0.01, "{name}");
        assert!((400.0 / (at(400.0, 0.0) - at(0.0, 0.0)) - east).abs() < 0.05, "{name}");
        assert!((600.0 / (at(0.0, 300.0) - at(0.0, 0.0)) - north).abs() < 0.05, "{name}");
    }
}

#[test]
fn voids_are_filled_from_the_ground_round_them() {
    let is_void = |column: i32, row: i32| (column - 600).abs() <= 1 && (row - 600).abs() <= 2;
    let tile =
        hgt(
            |column, row| {
                if is_void(column, row) || row < 50 { i16::MIN } else { (5 * column - row) as i16 }
            },
        );
    let battle = load_bytes("N00E000.hgt", &tile, "most_voids: 0.7").unwrap();
    assert!((battle.terrain().height(vec2(200.0, 150.0)) - 2400.0).abs() < 0.1);
    assert!((battle.terrain().height(vec2(292.8, 150.0)) - 2405.0).abs() < 0.1);
    assert_mentions(
        &load_bytes("N00E000.hgt", &tile, "centre: (0.5, 0.99)").err().unwrap(),
        &["only voids"],
    );

    let marked = ascii_grid().replace("cellsize 10", "cellsize 10\nNODATA_value 140");
    let filled = load_bytes("a.asc", marked, "").unwrap();
    let error = |at: Vec2| (filled.terrain().height(at) - height(at + vec2(215.0, 155.0))).abs();
    assert!((0..41).all(|step| error(vec2(step as f32 * 10.0, 50.0)) < 1.0));
}

#[test]
fn a_bad_file_is_refused_with_the_cause_and_the_remedy() {
    let (grid, tiff) = (ascii_grid(), geotiff(Compression::Lzw, &[]));
    let mut jpeg = geotiff(Compression::Uncompressed, &[]);
    let compression = jpeg.windows(8).rposition(|it| it == [3, 1, 3, 0, 1, 0, 0, 0]).unwrap() + 8;
    jpeg[compression..compression + 2].copy_from_slice(&34_712u16.to_le_bytes());
    let grey = png(picture(|it| image::Luma([it as u8])));
    let cases: [(&str, Vec<u8>, &str, &[&str]); 17] = [
        ("a.tif", vec![], "", &["it is empty"]),
        ("a.zip", b"PK\x03\x04....".into(), "", &["cut short"]),
        ("a.img", b"EHFA_HEADER_TAG".into(), "", &["not a GeoTIFF", "gdal_translate -unscale"]),
        ("a.tif", tiff[..tiff.len() / 2].into(), "", &["cut short"]),
        ("a.tif", jpeg, "", &["is not read", "-co COMPRESS=DEFLATE"]),
        (
            "a.tif",
            geotiff(Compression::Lzw, &[[3076, 9014]]),
            "",
            &["unit number 9014", "`crs`", "gdalwarp"],
        ),
        (
            "a.tif",
            geotiff(Compression::Lzw, &[[4099, 9014]]),
            "",
            &["unit number 9014", "`height_unit`"],
        ),
        ("a.tif", geotiff(Compression::Lzw, &[[1024, 2]]), "", &["off the globe"]),
        (
            "a.tif",
            tiff.clone(),
            "centre: (5100, 8300)",
            &["map.elevation.centre", "(5000, 8000) to (5830, 8610)", "gdalwarp"],
        ),
        ("a.tif", tiff.clone(), "centre: (8305, 5415)", &["exchange them"]),
        ("a.asc", grid[..9_000].into(), "", &["cut short", "83 by 61"]),
        ("a.asc", grid.replacen("\n159 ", "\n1S9 ", 1).into(), "", &["line 8 has `1S9`"]),
        ("a.asc", "ncols 11000\nnrows 11000\n1 2".into(), "", &["120 million", "-projwin"]),
        ("a.png", grey[..grey.len() / 2].into(), "", &["cut short"]),
        ("a.png", png(picture(|it| image::Rgb([it as u8, 0, 0]))), "", &["in colour"]),
        ("N44W072.hgt", vec![1; 9_000], "", &["9000 bytes", "2884802"]),
        ("tile.hgt", hgt(|_, _| 1), "", &["south-west corner"]),
    ];
    for (name, bytes, settings, words) in cases {
        let message =
            load_bytes(name, bytes, settings).err().unwrap_or_else(|| panic!("{words:?}"));
        assert_mentions(&message, &[&[name, "test.ron:1:"], words].concat());
    }
    assert_mentions(
        &load("gone.tif".as_ref(), "").unwrap_err().to_string(),
        &["gone.tif", "no such file"],
    );
}

proptest! {
    #![proptest_config(slow_cases(150))]

    #[test]
    fn no_damage_to_a_file_makes_it_panic(
        format in 0..5usize,
        changes in prop::collection::vec((0..400usize, any::<bool>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = match format {
            0 => geotiff(Compression::Uncompressed, &[[1024, 1]]),
            1 => geotiff(Compression::Lzw, &[]),
            2 => geotiff(Compression::Deflate(DeflateLevel::Fast), &[]),
            3 => ascii_grid().into(),
            _ => png(picture(|it| image::Luma([it as u8]))),
        };
        // Headers are at one end or the other.
        for (place, is_from_the_end, byte) in changes {
            let place = if is_from_the_end { bytes.len() - 1 - place } else { place };
            bytes[place] = byte;
        }
        match load_bytes("damaged", bytes, "") {
            Ok(battle) => prop_assert!(battle.terrain().height(Vec2::ONE).is_finite()),
            Err(message) => prop_assert!(message.contains("test.ron:1:"), "{message}"),
        }
    }
}

#[test]
fn a_map_that_is_all_or_mostly_voids_is_refused_though_there_is_ground_beside_it() {
    // The voids cover the map of 400 by 300 m, and not a sample more.
    let hole = |reach: i32| {
        hgt(
            move |x, y| {
                if x >= 598 && x <= 598 + reach && (y - 600).abs() <= 2 { i16::MIN } else { 70 }
            },
        )
    };
    let refusal = |reach, settings| load_bytes("N00E000.hgt", hole(reach), settings).err();
    for settings in ["", "most_voids: 1"] {
        assert_mentions(&refusal(4, settings).unwrap(), &["only voids"]);
    }
    assert_mentions(&refusal(2, "").unwrap(), &["61% of the map", "`most_voids`"]);
    assert_eq!((refusal(2, "most_voids: 0.61"), refusal(0, "")), (None, None));
}

#[test]
fn the_files_beside_one_describe_it_in_any_letter_case() {
    let in_feet =
        "Projection UTM\r\nZone 32\r\nDatum WGS84\r\nZunits FEET\r\nUnits METERS\r\nParameters\r\n";
    let scaled =
        r#"<PAMDataset><PAMRasterBand band="1"><Scale>0.5</Scale></PAMRasterBand></PAMDataset>"#;
    let grey = png(picture(|it| image::Luma([it as u8])));
    // On its central meridian, UTM is square to the compass, and its metres are a little long.
    let grid = ascii_grid();
    let in_utm = grid
        .replace("xllcorner 5000", "xllcorner 499585.2")
        .replace("cellsize 10", "cellsize 9.996");
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(grid.as_bytes()).unwrap();
    let gzipped = gzipped.finish().unwrap();
    // Its heights are then numbers of over 100,000.
    let in_millimetres = scaled.replace("0.5</Scale>", "1000</Scale><UnitType>mm</UnitType>");
    for (name, bytes, beside, text, scale) in [
        ("a.asc.gz", &gzipped[..], "a.asc.aux.xml", scaled, 0.5),
        ("a.asc", grid.as_bytes(), "a.asc.aux.xml", &in_millimetres, 1.0),
        ("a.asc", in_utm.as_bytes(), "a.PRJ", in_feet, 0.3048),
        ("A.ASC", grid.as_bytes(), "a.asc.aux.xml", scaled, 0.5),
        ("a.png", &grey, "A.PGW", "10\n0\n0\n-10\n5005\n8605\n", 1.0),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        fs::write(folder.path().join(beside), text).unwrap();
        let battle = Battle::new(&load(&folder.path().join(name), "").unwrap(), 1);
        assert_is_the_ground(&battle, scale, beside);
    }
}

#[test]
fn a_coordinate_system_that_is_not_known_is_refused_until_crs_settles_it() {
    let unknown = geotiff(Compression::Lzw, &[[1024, 1], [3072, 31]]);
    assert_mentions(&load_bytes("a.tif", &unknown, "").err().unwrap(), &["is not known", "`crs`"]);
    assert_is_the_ground(&load_bytes("a.tif", &unknown, "crs: Metres").unwrap(), 1.0, "settled");
    assert_mentions(
        &load_bytes("a.tif", &unknown, "crs: Yards").err().unwrap(),
        &["the `crs` that is given"],
    );
}

#[test]
fn a_packed_tile_is_the_same_ground() {
    let tile = hgt(|column, row| (column + 2 * row) as i16);
    let zipped = |names: &[&str]| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&tile).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(&tile).unwrap();
    let height = |name, bytes| {
        load_bytes(name, bytes, "centre: (-71.75, 44.5)")
            .map(|it| it.terrain().height(vec2(200.0, 150.0)))
    };
    assert_eq!(
        height("N44W072.SRTMGL3.hgt.zip", zipped(&["N44W072.hgt", "__MACOSX/._N44W072.hgt"])),
        Ok(1500.0)
    );
    assert_eq!(height("N44W072.hgt.gz", gzipped.finish().unwrap()), Ok(1500.0));
    assert_mentions(
        &height("two.zip", zipped(&["N44W072.hgt", "N44W073.hgt"])).unwrap_err(),
        &["with 2 "],
    );
}

#[test]
#[ignore = "needs GDAL"]
fn what_gdal_converts_it_to_is_the_same_ground() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ground.asc"), ascii_grid()).unwrap();
    let convert = |options: &str, settings: &str| {
        _ = fs::remove_file(folder.path().join("out.aux.xml"));
        let mut gdal = Command::new("gdal_translate");
        gdal.current_dir(&folder)
            .args(["-q", "ground.asc", "out"])
            .args(options.split_whitespace());
        assert!(gdal.status().unwrap().success());
        let scenario = load(&folder.path().join("out"), settings)
            .unwrap_or_else(|it| panic!("{options}: {it}"));
        assert_is_the_ground(&Battle::new(&scenario, 1), 1.0, options);
    };
    let centre = "centre: (5415, 8305)";
    for kind in ["Byte", "Int16", "UInt16", "Int32", "Float32", "Float64"] {
        for layout in ["", "-co TILED=YES", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32"] {
            for compression in ["NONE", "LZW", "DEFLATE", "ZSTD"] {
                convert(
                    &format!("-of GTiff -ot {kind} {layout} -co COMPRESS={compression}"),
                    centre,
                );
            }
        }
    }
    for options in [
        "-of COG",
        "-of GTiff -ot Float32 -co COMPRESS=LERC",
        "-of GTiff -ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG -co BIGTIFF=YES",
        "-of GTiff -ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES",
        "-of GTiff -mo AREA_OR_POINT=Point",
        "-of GTiff -scale 100 200 0 1000 -a_scale 0.1 -a_offset 100",
        "-of AAIGrid -ot Float32 -a_nodata -9999",
    ] {
        convert(options, centre);
    }
    convert("-of PNG -ot Byte", "cell_size: 10");
    convert("-of PNG -ot UInt16", "cell_size: 10");
}
