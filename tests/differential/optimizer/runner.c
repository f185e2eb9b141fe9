/* Runs shaders on the first Vulkan device, one after another: `runner VERTEX_SHADER.spv`.
 *
 * A request on standard input is three words (stage bit, bytes of code, number of arenas), the
 * code, and the arenas. The shader runs once on each arena, which is then written to standard
 * output. An arena is all the memory that a shader can reach; arena.py lays it out.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define COUNT(array) (sizeof array / sizeof *array)
#define REQUIRE(condition) \
  if (!(condition)) fputs("failed: " #condition "\n", stderr), exit(1)
#define CHECK(call) REQUIRE(call == VK_SUCCESS)

enum { REGION = 1024, SIDE = 2 };
enum { ALIASED, RESTRICTED, RESULTS, UNIFORMS, PIXELS, REGIONS };
static const uint32_t region_of_binding[] = {ALIASED,    ALIASED, ALIASED,
                                             RESTRICTED, RESULTS, UNIFORMS};
static const VkFormat FORMAT = VK_FORMAT_R32G32B32A32_SINT;
static const VkRect2D AREA = {.extent = {SIDE, SIDE}};
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkBuffer buffer;
static VkImage image;
static VkImageView view;
static VkDescriptorSet set;
static VkPipelineLayout layout;
static char *arena;

static void open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                        .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&instance_info, NULL, &instance));
  VkPhysicalDevice physical;
  CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));

  VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &v13};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &v12};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queue_info = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                        .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue_info};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  VkCommandPoolCreateInfo pool_info = {TYPE(COMMAND_POOL_CREATE_INFO),
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandBufferAllocateInfo allocation = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool_info, NULL, &allocation.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
}

/* Lavapipe has one type of memory, which the host sees coherently. */
static VkDeviceMemory allocate(VkDeviceSize size) {
  VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), &flags, .allocationSize = size};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &info, NULL, &memory));
  return memory;
}

static void create_storage(void) {
  VkBufferCreateInfo buffer_info = {
      TYPE(BUFFER_CREATE_INFO), .size = REGIONS * REGION,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  CHECK(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
  VkDeviceMemory memory = allocate(buffer_info.size);
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&arena));

  VkImageCreateInfo image_info = {
      TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT,
      .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  CHECK(vkCreateImage(device, &image_info, NULL, &image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image, &needs);
  CHECK(vkBindImageMemory(device, image, allocate(needs.size), 0));
  VkImageViewCreateInfo view_info = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                                     .subresourceRange = WHOLE_IMAGE};
  CHECK(vkCreateImageView(device, &view_info, NULL, &view));
}

static void create_bindings(void) {
  VkDescriptorSetLayoutBinding bindings[COUNT(region_of_binding)];
  for (uint32_t i = 0; i < COUNT(bindings); i++) {
    VkDescriptorType type = region_of_binding[i] == UNIFORMS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                             : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_ALL};
  }
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = COUNT(bindings),
                                              .pBindings = bindings};
  VkDescriptorSetLayout set_layout;
  CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
  VkPushConstantRange address = {VK_SHADER_STAGE_ALL, 0, sizeof(VkDeviceAddress)};
  VkPipelineLayoutCreateInfo layout_info = {
      TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout,
      .pushConstantRangeCount = 1, .pPushConstantRanges = &address};
  CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));

  VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, COUNT(bindings)},
                                  {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkDescriptorPoolCreateInfo pool_info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                          .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo allocation = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                            .descriptorSetCount = 1, .pSetLayouts = &set_layout};
  CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &allocation.descriptorPool));
  CHECK(vkAllocateDescriptorSets(device, &allocation, &set));
  for (uint32_t i = 0; i < COUNT(bindings); i++) {
    VkDescriptorBufferInfo range = {buffer, region_of_binding[i] * REGION, REGION};
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = i,
                                  .descriptorCount = 1, .pBufferInfo = &range,
                                  .descriptorType = bindings[i].descriptorType};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

static VkPipelineShaderStageCreateInfo create_stage(uint32_t bit, uint32_t *code, size_t size) {
  /* No shader has these as its defaults, so an optimiser that trusts a default is caught. */
  static const int32_t values[] = {3, 1, -7};
  static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
  static const VkSpecializationInfo constants = {COUNT(entries), entries, sizeof values, values};
  VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size,
                                   .pCode = code};
  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = bit,
                                           .pName = "main", .pSpecializationInfo = &constants};
  CHECK(vkCreateShaderModule(device, &info, NULL, &stage.module));
  return stage;
}

static VkPipeline compute_pipeline(VkPipelineShaderStageCreateInfo stage) {
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage,
                                      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkPipeline graphics_pipeline(VkPipelineShaderStageCreateInfo stages[2]) {
  VkGraphicsPipelineCreateInfo info = {
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                       .colorAttachmentCount = 1,
                                       .pColorAttachmentFormats = &FORMAT},
      .stageCount = 2, .pStages = stages, .layout = layout,
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
          TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
          TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){
          TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
          .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .pScissors = &AREA},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
          TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
          TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
          TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
          .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}}};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void wait_for_writes(VkImageLayout layout_so_far) {
  VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER), NULL, any, any, layout_so_far,
                                  VK_IMAGE_LAYOUT_GENERAL, 0, 0, image, WHOLE_IMAGE};
  VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void record_drawing(void) {
  VkRenderingAttachmentInfo target = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea = AREA, .layerCount = 1,
                               .colorAttachmentCount = 1, .pColorAttachments = &target};
  wait_for_writes(VK_IMAGE_LAYOUT_UNDEFINED);
  vkCmdBeginRendering(commands, &rendering);
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRendering(commands);
  wait_for_writes(VK_IMAGE_LAYOUT_GENERAL);
  VkBufferImageCopy copy = {PIXELS * REGION, .imageExtent = {SIDE, SIDE, 1},
                            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}};
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &copy);
}

static void record(VkPipeline pipeline, VkPipelineBindPoint point) {
  VkBufferDeviceAddressInfo whose = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
  VkDeviceAddress address = vkGetBufferDeviceAddress(device, &whose) + ALIASED * REGION;
  VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
    vkCmdDispatch(commands, 1, 1, 1);
  else
    record_drawing();
  CHECK(vkEndCommandBuffer(commands));
}

int main(int count, char **arguments) {
  static uint32_t code[1 << 22];
  FILE *vertex_file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  REQUIRE(vertex_file);
  open_device();
  create_storage();
  create_bindings();
  VkPipelineShaderStageCreateInfo stages[2] = {
      create_stage(VK_SHADER_STAGE_VERTEX_BIT, code, fread(code, 1, sizeof code, vertex_file))};

  struct { uint32_t stage, size, arenas; } request;
  while (fread(&request, sizeof request, 1, stdin)) {
    REQUIRE(request.size <= sizeof code && fread(code, request.size, 1, stdin));
    stages[1] = create_stage(request.stage, code, request.size);
    int compute = request.stage == VK_SHADER_STAGE_COMPUTE_BIT;
    VkPipeline pipeline = compute ? compute_pipeline(stages[1]) : graphics_pipeline(stages);
    record(pipeline, compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS);
    while (request.arenas--) {
      REQUIRE(fread(arena, REGION, REGIONS, stdin) == REGIONS);
      VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                             .pCommandBuffers = &commands};
      CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
      CHECK(vkQueueWaitIdle(queue));
      fwrite(arena, REGION, REGIONS, stdout);
    }
    fflush(stdout);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
  }
}
