//! Adding, changing and deleting parts.

use insta::assert_snapshot;
use keywright_engine::design::{Id, Ids, Kind, Place, Sample};
use keywright_engine::dynamo::KeyType;
use keywright_engine::workbench::key_schema::Half;
use keywright_engine::workbench::templates::{self, Alternative};
use keywright_engine::workbench::{add, fields, remove, settings};

use super::{EXAMPLES, after, outcome, shop};
use crate::file::{SHOP, design, id};

fn ids() -> Ids {
    Ids::new(7)
}

#[test]
fn new_parts_work_as_they_come() {
    let mut ids = ids();
    let mut sample = shop();
    sample = after(&sample, &add::table(sample.design(), &mut ids).edits);
    for local in [false, true] {
        sample = after(
            &sample,
            &add::index(sample.design(), &sample.schema().tables[1], local, &mut ids).edits,
        );
    }
    let entity = add::entity(sample.design(), &sample.schema().tables[1], &mut ids);
    sample = after(&sample, &entity.edits);
    sample = after(&sample, &add::name(sample.design(), sample.schema(), entity.id, "LineItem"));
    assert_snapshot!(outcome(&shop(), &shop().design().edits_to(sample.design())));
}

#[test]
fn made_up_values_follow_their_field_and_given_ones_stay() {
    let (shop, order) = (shop(), id(shop().design(), "entity/Order"));
    let field = fields::add(&shop, order, "weight", &mut ids()).unwrap();
    let mut sample = after(&shop, &field.edits);
    sample = after(&sample, &fields::set_type(&sample, field.id, "int"));
    sample = after(
        &sample,
        &settings::set(&sample, &Place::of(field.id).property("min"), Some(5000.into())),
    );
    assert_eq!(sample.diagnostics().collect::<Vec<_>>(), []);

    let name = id(shop.design(), "entity/Customer/fields/name");
    let retyped = after(&shop, &fields::set_type(&shop, name, "int"));
    assert_eq!(fields::unfit_records(&retyped, name).count(), 2);
    assert_eq!(after(&retyped, &fields::set_type(&retyped, name, "text")).design(), shop.design());
    assert_eq!(after(&retyped, &fields::refill(&retyped, name)).diagnostics().count(), 0);
    assert_snapshot!(outcome(&shop, &fields::set_type(&shop, name, "enum")));
}

#[test]
fn deleting_takes_what_would_dangle() {
    let shop = shop();
    let paths = [
        "table/Shop/index/GSI1",
        "entity/Order/fields/placedAt",
        "entity/Customer",
        "pattern/place-order",
    ];
    let outcomes = paths.map(|path| {
        let edits = remove::part(&shop, id(shop.design(), path));
        format!("# {}\n{}", remove::summary(shop.design(), &edits), outcome(&shop, &edits))
    });
    assert_snapshot!(outcomes.join("\n\n"));
}

#[test]
fn deleting_anything_leaves_problems_only_in_patterns() {
    for sample in EXAMPLES.map(|text| Sample::new(&design(text))) {
        let deletable = [Kind::Table, Kind::Index, Kind::Entity, Kind::Pattern];
        for (id, part) in sample.design().parts().filter(|(_, part)| deletable.contains(&part.kind))
        {
            let left = after(&sample, &remove::part(&sample, id));
            assert!(part.kind != Kind::Table || left.schema().patterns.is_empty());
            for problem in left.diagnostics() {
                let kind = left.design().part(problem.place.part).unwrap().kind;
                assert_eq!(kind, Kind::Pattern, "without {}: {}", part.name, problem.message);
            }
        }
    }
}

#[test]
fn a_key_attribute_is_renamed_or_chosen() {
    let shop = shop();
    let sort = Half { owner: id(shop.design(), "table/Shop/index/GSI1"), is_sort: true };
    let outcomes = [
        sort.set_name(&shop, 0, "OpenSince").unwrap(),
        sort.set_name(&shop, 0, "total").unwrap(),
        sort.set_type(shop.design(), "GSI1SK", KeyType::N),
        sort.add_attribute(shop.design()),
        sort.remove_attribute(&shop, 0),
    ];
    assert_snapshot!(outcomes.map(|edits| outcome(&shop, &edits)).join("\n\n"));
}

#[test]
fn editing_a_template_leaves_an_implied_identity_as_it_was() {
    let sample = Sample::new(&design(&SHOP.replace("identity = [\"customerId\"]\n", "")));
    let customer: Id = id(sample.design(), "entity/Customer");
    let typed = [Alternative { template: "{name}".into(), when: None }];
    let changed =
        after(&sample, &templates::write(sample.design(), customer, "SK", &typed, &mut ids()));
    assert_eq!(changed.schema().entity("Customer").unwrap().identity, ["customerId".into()]);
}
