//! One piece of ground, written by GDAL in many ways, gives one map or a refusal that names the cause.

use std::{fs, path::Path, process::Command};

use bevy::math::{ops, vec2};
use rand::{SeedableRng, seq::IndexedRandom};
use tempfile::TempDir;
use warhive::{Battle, Scenario};

use crate::{
    elevation_files::hgt,
    support::{assert_mentions, stderr, warhive},
};

const CENTRE: &str = "-71.55,44.48";

/// Each with its cells, of about 10 m, in its own unit.
const SYSTEMS: [(&str, f64); 20] = [
    ("EPSG:4326", 0.0001),
    ("EPSG:4269", 0.0001),
    ("EPSG:32619", 10.0),
    ("EPSG:26918", 10.0),
    ("EPSG:32110", 10.0),
    ("EPSG:3437", 30.0),
    ("EPSG:2249", 30.0),
    ("EPSG:5070", 10.0),
    ("EPSG:3978", 10.0),
    ("EPSG:3413", 12.0),
    ("EPSG:3857", 14.0),
    ("EPSG:3395", 14.0),
    ("EPSG:900913", 14.0),
    ("ESRI:102100", 14.0),
    ("ESRI:54004", 14.0),
    ("ESRI:102003", 10.0),
    ("ESRI:102710", 30.0),
    (
        "+proj=lcc +lat_1=43 +lat_2=46 +lat_0=44 +lon_0=-68 +x_0=1000 +datum=NAD83 +units=us-ft",
        30.0,
    ),
    ("+proj=laea +lat_0=45 +lon_0=-100 +datum=WGS84 +units=km", 0.01),
    // Warhive does not read this one.
    ("+proj=sinu +datum=WGS84", 10.0),
];

/// Each with how many of it make a metre, and a system of heights that is counted in it.
const UNITS: [(&str, f64, u32); 4] = [
    ("m", 1.0, 5703),
    ("ft", 3.280_84, 8228),
    ("US survey foot", 3.280_833, 6360),
    ("ftUS", 3.280_833, 5702),
];

/// A type of sample, and the scale and the offset that its values are stored with.
const SAMPLES: [(&str, f64, f64); 5] = [
    ("Float32", 1.0, 0.0),
    ("Float64", 1.0, 0.0),
    ("Int16", 0.1, 0.0),
    ("UInt16", 0.05, 100.0),
    ("Int32", 0.001, 0.0),
];

const FORMATS: [(&str, &str); 9] = [
    ("tif", "-of GTiff"),
    ("tif", "-of GTiff -co TILED=YES -co BIGTIFF=YES -co ENDIANNESS=BIG"),
    ("tif", "-of GTiff -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co SPARSE_OK=YES"),
    ("tif", "-of GTiff -co SPARSE_OK=YES -co BLOCKYSIZE=2"),
    ("tif", "-of GTiff -co PROFILE=BASELINE -co TFW=YES"),
    ("tif", "-of GTiff -co PROFILE=GeoTIFF"),
    ("tif", "-of GTiff -co GEOTIFF_KEYS_FLAVOR=ESRI_PE"),
    ("tif", "-of COG"),
    ("asc", "-of AAIGrid"),
];

const COMPRESSIONS: [&str; 5] = ["NONE", "LZW", "DEFLATE", "ZSTD", "LERC"];

struct Survey {
    folder: TempDir,
    /// The map of the tile itself.
    heights: Vec<f32>,
}

fn heights_on(file: &Path, settings: &str) -> Result<Vec<f32>, String> {
    let text = format!(
        "(map: (size: (720, 480), elevation: (file: {file:?}, centre: ({CENTRE}), {settings})))"
    );
    let scenario = Scenario::parse("test.ron", &text, &[]).map_err(|it| it.to_string())?;
    let battle = Battle::new(&scenario, 1);
    let points = (0..37 * 25).map(|it| vec2((it % 37) as f32, (it / 37) as f32) * 20.0);
    Ok(points.map(|it| battle.terrain().height(it)).collect())
}

impl Survey {
    /// Of rolling ground that is unlike any turn or stretch of itself.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let height = |column: i32, row: i32| {
            let (x, y) = ((column - 540).clamp(-40, 40) as f32, (row - 624).clamp(-40, 40) as f32);
            (400.0 + 5.0 * x - 8.0 * y
                + 25.0 * ops::sin(0.45 * x + 0.2 * y)
                + 20.0 * ops::cos(0.5 * y)) as i16
        };
        fs::write(folder.path().join("N44W072.hgt"), hgt(height)).unwrap();
        let heights = heights_on(&folder.path().join("N44W072.hgt"), "").unwrap();
        let survey = Self { folder, heights };
        survey.run(
            "gdal_translate -projwin -71.565 44.49 -71.535 44.47 -ot Float32 N44W072.hgt geo.tif",
        );
        survey
    }

    fn run(&self, line: &str) {
        let output =
            Command::new("sh").args(["-ec", line]).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }

    /// As `warped.tif`, with voids round it.
    fn warp(&self, system: &str, cell: f64) {
        self.run(&format!("gdalwarp -overwrite -r cubic -dstnodata -32768 -t_srs '{system}' -tr {cell} {cell} geo.tif warped.tif"));
    }

    /// No point may be off by more than a fiftieth of the height from the lowest to the highest.
    #[track_caller]
    fn assert_is_the_same(&self, file: &str, settings: &str, how: &str) {
        let heights = heights_on(&self.folder.path().join(file), settings)
            .unwrap_or_else(|it| panic!("{how}: {it}"));
        let (low, high) = self
            .heights
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let worst =
            heights.iter().zip(&self.heights).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst <= 0.02 * (high - low), "{how}: off by {worst} m in {}", high - low);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn drawn_systems_units_scales_formats_and_compressions_give_one_map() {
    const DRAWS: usize = 40;
    let (survey, mut rng) = (Survey::new(), rand_chacha::ChaCha8Rng::seed_from_u64(30));
    let mut refused = Vec::new();
    for (draw, &(system, cell)) in SYSTEMS.iter().cycle().take(DRAWS).enumerate() {
        let &(unit, in_a_metre, heights) = UNITS.choose(&mut rng).unwrap();
        let &(kind, scale, offset) = SAMPLES.choose(&mut rng).unwrap();
        let &(ending, format) = FORMATS.choose(&mut rng).unwrap();
        let compression = COMPRESSIONS.choose(&mut rng).unwrap();
        let compression =
            if ending == "tif" { format!("-co COMPRESS={compression}") } else { String::new() };
        // The unit is in the coordinate system where that can have one, and otherwise on the band.
        let is_compound = system.starts_with("EPSG") && system != "EPSG:900913";
        let (marking, assigned) = match is_compound {
            true => (String::new(), format!("-a_srs {system}+{heights}")),
            false => (format!("gdal_edit.py -units '{unit}' scaled.tif;"), String::new()),
        };
        let (zero, top, file) =
            (-offset / scale, (1000.0 * in_a_metre - offset) / scale, format!("{draw}.{ending}"));
        let void = if kind == "UInt16" { 65_535 } else { -32_768 };
        let how = format!(
            "gdal_translate -ot {kind} -scale 0 1000 {zero} {top} -a_nodata {void} -a_scale {scale} -a_offset {offset} warped.tif scaled.tif;
             {marking} gdal_translate {format} {compression} {assigned} scaled.tif {file}"
        );
        survey.warp(system, cell);
        survey.run(&how);
        match heights_on(&survey.folder.path().join(&file), "") {
            Ok(_) => survey.assert_is_the_same(&file, "", &format!("{system}: {how}")),
            Err(why) => {
                assert!(
                    ["`crs`", "`height_unit`", "kind of TIFF"].iter().any(|it| why.contains(it)),
                    "{system}: {how}: {why}"
                );
                refused.push(format!("{system}: {how}: {why}"));
            }
        }
    }
    println!("{} of {DRAWS} refused:\n{}", refused.len(), refused.join("\n\n"));
    assert!(10 * refused.len() <= DRAWS);
}

#[test]
#[ignore = "needs GDAL"]
fn feet_scales_mercator_and_side_files_are_each_read_for_what_they_are() {
    let survey = Survey::new();
    let feet = "gdal_translate -scale 0 0.3048 0 1";
    let arc_info = "printf 'Projection UTM\\nZone 19\\nDatum NAD83\\nZunits FEET\\nUnits METERS\\nParameters\\n'";
    let esri = "$(gdalsrsinfo -o wkt_esri --single-line EPSG:3857)";
    let cases = [
        ("EPSG:3437", "a.tif", "gdal_translate -a_srs EPSG:3437+5703 warped.tif a.tif".to_owned()),
        ("EPSG:26919", "b.tif", "gdal_translate -ot Int16 -scale 0 1 0 10 -a_scale 0.1 -a_srs EPSG:26919+5703 warped.tif b.tif".into()),
        ("EPSG:26919", "c.asc", "gdal_translate -scale 0 1 0 10 -a_scale 0.1 warped.tif c.asc".into()),
        ("EPSG:26919", "d.tif", format!("{feet} -a_srs EPSG:26919+5702 warped.tif d.tif")),
        ("EPSG:26919", "e.asc", format!("{feet} -a_srs EPSG:26919+6360 warped.tif e.asc; rm -f e.asc.aux.xml")),
        ("EPSG:26919", "f.asc", format!("{feet} warped.tif f.asc; {arc_info} >f.prj")),
        ("EPSG:3857", "g.tif", format!("gdal_translate -a_srs \"{esri}\" warped.tif g.tif")),
        ("EPSG:3395", "h.asc", "gdal_translate warped.tif h.asc; mv h.prj h.PRJ".into()),
        ("EPSG:4326", "i.tif", "gdal_translate -co PROFILE=BASELINE -co TFW=YES warped.tif i.tif; rm i.tif.aux.xml".into()),
        ("EPSG:32619", "j.png", "gdal_translate -ot UInt16 -scale 0 1 0 50 -a_scale 0.02 warped.tif j.png".into()),
        ("EPSG:32619", "k.tif", "gdalwarp -dstalpha -dstnodata None warped.tif k.tif".into()),
        ("EPSG:32619", "m.tif", "gdal_translate --config GDAL_TIFF_INTERNAL_MASK YES -mask mask,1 -a_nodata none warped.tif m.tif".into()),
        ("EPSG:26719", "l.tif", "cp warped.tif l.tif".into()),
    ];
    for (system, file, how) in cases {
        survey.warp(system, if system == "EPSG:4326" { 0.0001 } else { 15.0 });
        survey.run(&how);
        survey.assert_is_the_same(file, "", &how);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn new_takes_what_the_file_does_not_say_and_a_centre_in_degrees() {
    let survey = Survey::new();
    survey.warp("EPSG:3437", 30.0);
    survey.run("gdal_translate warped.tif bare.asc; rm -f bare.prj bare.asc.aux.xml");
    let new = |name: &str, options: &[&str]| {
        let mut command = warhive(&[&["new", name, "--elevation", "bare.asc"], options].concat());
        command.current_dir(&survey.folder).assert()
    };
    assert_mentions(&stderr(&new("a.ron", &["--centre", CENTRE]).failure()), &["--crs"]);
    assert_mentions(&stderr(&new("a.ron", &["--crs", "EPSG:3437"]).failure()), &["--height-unit"]);
    let centres = [CENTRE, "44.48, -71.55", "44.48N 71.55W", "44°28'48\"N 71°33'0\"W"];
    let written = centres.map(|centre| {
        _ = fs::remove_file(survey.folder.path().join("a.ron"));
        new("a.ron", &["--crs", "EPSG:3437", "--height-unit", "metres", "--centre", centre])
            .success();
        fs::read_to_string(survey.folder.path().join("a.ron")).unwrap()
    });
    assert!(written.iter().all(|it| *it == written[0]));
    let scenario = warhive::ScenarioSource::new(survey.folder.path().join("a.ron")).load().unwrap();
    let middle = Battle::new(&scenario, 1).terrain().height(vec2(360.0, 240.0));
    assert!((middle - survey.heights[survey.heights.len() / 2]).abs() < 1.0, "{middle}");
}

#[test]
#[ignore = "needs GDAL"]
fn the_command_that_is_offered_for_terrain_rgb_gives_its_heights() {
    let survey = Survey::new();
    survey.run(
        "gdal_calc.py -A geo.tif --hideNoData --type=Byte --outfile=rgb.tif --calc='(A+10000)*10//65536' \
         --calc='(A+10000)*10//256%256' --calc='(A+10000)*10%256'; gdal_edit.py -unsetnodata rgb.tif",
    );
    let refusal = heights_on(&survey.folder.path().join("rgb.tif"), "").unwrap_err();
    let offered = refusal.lines().find_map(|it| Some(&it[it.find("gdal_calc")?..])).unwrap();
    survey.run(offered);
    survey.assert_is_the_same("mended.tif", "", offered);
}

#[test]
#[ignore = "needs GDAL"]
fn national_grids_on_their_own_datums_put_a_place_where_gdal_does() {
    let survey = Survey::new();
    for (code, east, north) in [
        (27700, -1.5, 52.5),
        (21781, 8.23, 46.81),
        (2056, 8.23, 46.81),
        (31467, 9.1, 50.2),
        (2180, 19.0, 52.0),
        (3031, 60.0, -75.0),
    ] {
        let corners = format!("{} {} {} {}", east - 0.02, north + 0.01, east + 0.02, north - 0.01);
        survey.run(&format!(
            "gdal_translate -a_ullr {corners} geo.tif there.tif
             gdalwarp -overwrite -r cubic -t_srs EPSG:{code} -tr 15 15 there.tif a.tif; gdal_translate a.tif b.asc"
        ));
        let middle = |file: &str| {
            let file = survey.folder.path().join(file);
            let text = format!("(map: (elevation: (file: {file:?}, centre: ({east}, {north}))))");
            let battle = Battle::new(
                &Scenario::parse("test.ron", &text, &[])
                    .unwrap_or_else(|it| panic!("{code}: {it}")),
                1,
            );
            [0.3, 0.5].map(|share| battle.terrain().height(battle.terrain().size() * share))
        };
        for file in ["a.tif", "b.asc"] {
            let apart =
                middle(file).into_iter().zip(middle("there.tif")).map(|(a, b)| (a - b).abs());
            assert!(
                apart.fold(0.0, f32::max) < 1.0,
                "{code} {file}: {:?}, {:?}",
                middle(file),
                middle("there.tif")
            );
        }
    }
}
